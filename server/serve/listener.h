// A listening socket. libuv's own accepts until none is left, so a crowd that joins at once would hold up the loop.
#pragma once

#include "server/serve/server.h"

// Takes the socket, which does not block. Returns false to accept no more until the loop next iterates.
typedef bool Accepted(void *context, int socket, const Peer *peer);

typedef struct {
    int socket; // -1 when closed
    Peer bound;
    Server *server;
    Accepted *accepted;
    void *context;
    uv_poll_t poll;
    uv_timer_t retry; // after running out of descriptors
} Listener;

// `flag` is the setting that gave `address`, for messages.
bool listener_resolve(Listener *listener, const char *address, const char *flag, Error *error);
bool listener_bind(Listener *listener, const char *flag, Error *error);

void listener_start(Listener *listener, Server *server, Accepted *accepted, void *context);
void listener_close(Listener *listener);
