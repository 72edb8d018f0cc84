// Which web pages may talk to the server. A browser lets any page open a WebSocket to any address, and a page can
// point its own name at 127.0.0.1, so both the Origin and the Host of a request are checked.
#pragma once

#include "proto/state_folder.h"

typedef struct {
    bool secure;
    char host[ADDRESS_BYTES]; // in lower case; IPv6 without its brackets
    uint16_t port;
} WebOrigin;

// Of an http or https URL that has no user, query or fragment.
bool origin_of_url(const char *url, WebOrigin *origin);

typedef struct {
    bool on_loopback;
    char listening_host[ADDRESS_BYTES]; // as it was typed
    WebOrigin proxy;                    // its host is empty when there is none
} Site;

// Each takes the header's text.
bool site_accepts_host(const Site *site, const char *host);
bool site_accepts_origin(const Site *site, const char *origin, const char *host);
