#include "server/serve/origin.h"

#include "server/serve/peer.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static bool origin_of_authority(const char *text, size_t length, bool secure, WebOrigin *origin) {
    char address[ADDRESS_BYTES] = {0};
    if (!length || length > sizeof address - 8) return false;
    for (size_t i = 0; i < length; i++) {
        if (!isalnum((uint8_t)text[i]) && !strchr("-._:[]", text[i])) return false;
        address[i] = (char)tolower((uint8_t)text[i]);
    }
    if (!strchr(address, ':') || address[length - 1] == ']') snprintf(address + length, 8, ":%d", secure ? 443 : 80);
    origin->secure = secure;
    return address_split(address, origin->host, &origin->port, NULL);
}

bool origin_of_url(const char *url, WebOrigin *origin) {
    const bool secure = strncasecmp(url, "https://", 8) == 0;
    if (!secure && strncasecmp(url, "http://", 7) != 0) return false;
    for (const char *at = url; *at; at++)
        if (!isgraph((uint8_t)*at) || *at == '?' || *at == '#') return false;
    const char *authority = url + (secure ? 8 : 7);
    return origin_of_authority(authority, strcspn(authority, "/"), secure, origin);
}

static bool names_loopback(const char *host) {
    Peer v4 = {.v4.sin_family = AF_INET}, v6 = {.v6.sin6_family = AF_INET6};
    return strcmp(host, "localhost") == 0 ||
           (inet_pton(AF_INET, host, &v4.v4.sin_addr) == 1 && peer_is_loopback(&v4)) ||
           (inet_pton(AF_INET6, host, &v6.v6.sin6_addr) == 1 && peer_is_loopback(&v6));
}

bool site_accepts_host(const Site *site, const char *host) {
    // Every browser sends a Host. The port is free, so that a tunnel may use another.
    if (!site->on_loopback || !*host) return true;
    WebOrigin asked;
    return origin_of_authority(host, strlen(host), false, &asked) && asked.host[0] &&
           (names_loopback(asked.host) || strcasecmp(asked.host, site->listening_host) == 0 ||
            strcmp(asked.host, site->proxy.host) == 0);
}

static bool same_origin(const WebOrigin *a, const WebOrigin *b) {
    return a->secure == b->secure && a->port == b->port && a->host[0] && strcmp(a->host, b->host) == 0;
}

bool site_accepts_origin(const Site *site, const char *origin, const char *host) {
    WebOrigin page, own;
    if (!origin_of_url(origin, &page)) return false;
    if (same_origin(&page, &site->proxy)) return true;
    // The proxy's name counts only with the proxy's own scheme and port.
    return origin_of_authority(host, strlen(host), false, &own) && same_origin(&page, &own) &&
           (strcmp(page.host, site->proxy.host) != 0 || names_loopback(page.host));
}
