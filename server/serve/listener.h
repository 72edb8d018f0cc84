// A listening socket. libuv's own accepts until none is left, so a crowd that joins at once would hold up the loop.
#pragma once

#include "server/serve/server.h"

typedef void Accepted(void *context, int socket, const Peer *peer); // takes the socket, which does not block

typedef struct {
    int socket; // -1 when closed
    Peer bound;
    Server *server;
    Accepted *accepted;
    void *context;
    uv_poll_t poll;
    uv_timer_t rest;
} Listener;

// `flag` is the setting that gave `address`, for messages.
bool listener_resolve(Listener *listener, const char *address, const char *flag, Error *error);
bool listener_bind(Listener *listener, const char *flag, Error *error);

void listener_start(Listener *listener, Server *server, Accepted *accepted, void *context);
void listener_close(Listener *listener);
