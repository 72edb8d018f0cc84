// HTTP, through libwebsockets on the server's loop: the viewer's files, /healthz, /metrics and the way in to /ws.
#pragma once

#include "server/serve/origin.h"
#include "server/serve/server.h"

typedef struct {
    Server *server;
    Site site;
    // The sockets that are not open WebSocket clients, oldest first. Each has a deadline.
    TAILQ_HEAD(, Visit) timed;
    uint32_t timed_count, max_timed;
    uint32_t dropped_count; // have been dropped, and still hold a descriptor
    uint32_t websocket_count;
    uv_timer_t timer;
    uint64_t stop_deadline;      // 0 until http_stop
    struct lws_context *context; // NULL once the library has let go of it
    struct lws_vhost *vhost;
} Http;

// With `server`, `site` and `max_timed` set.
bool http_start(Http *http, uv_loop_t *loop, Error *error);
bool http_accepted(void *context, int socket, const Peer *peer); // an Accepted, whose `context` is the Http

// After server_close. WebSocket clients get up to a second to take their last messages and answer the Close frame.
void http_stop(Http *http);
void http_free(Http *http); // once the loop has drained
