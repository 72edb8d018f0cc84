// HTTP, through libwebsockets on the server's loop: the viewer's files, /healthz, /metrics and the way in to /ws.
#pragma once

#include "server/serve/origin.h"
#include "server/serve/server.h"

typedef struct {
    Server *server;
    Site site;
    uint32_t sockets, max_sockets; // those that have not become WebSocket clients
    struct lws_context *context;   // NULL once the library has let go of it
    struct lws_vhost *vhost;
} Http;

// With `server`, `site` and `max_sockets` set.
bool http_start(Http *http, uv_loop_t *loop, Error *error);
void http_accepted(void *context, int socket, const Peer *peer); // `context` is the Http

// Call it, let the loop drain, and call it again.
void http_stop(Http *http);
