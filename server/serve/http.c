// Our listener accepts each socket and hands it to libwebsockets, which parses the request and calls on_event. A
// socket makes one request: it is answered and closed, or it becomes a WebSocket and gets a Connection.
//
// Deadlines are kept here, not by the library, whose clock would also count the time for which the server was stopped.
#include "server/serve/http.h"

#include "server/serve/metrics.h"
#include "server/serve/requests.h"
#include "server/serve/websocket.h"
#include "server/web/files.h"

#include <assert.h>
#include <sys/socket.h>

enum {
    MAX_HEADER_BYTES = 16 << 10,
    RECEIVE_BYTES = 256, // both what each WebSocket holds while idle, and the most that it reads at once
    TOKEN_RETRY_US = 50000,
    CHECK_MS = 25,
    MOST_DROPPED = 8, // their descriptors are closed a little later, and come out of the server's spare ones
    LIBRARY_TIMEOUT_S = 24 * 60 * 60,
};
#define RESPONSE_TIMEOUT (60 * SECOND)
#define CLOSING_TIMEOUT SECOND

#define PLAIN_TEXT "text/plain; charset=utf-8"

static const char fixed_headers[] =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Referrer-Policy: no-referrer\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "Cache-Control: no-cache\r\n"
    "Connection: close\r\n";

typedef enum { PAGE_HEALTH, PAGE_METRICS } Page;

typedef enum {
    VISIT_ASKING,     // its request has not been answered
    VISIT_ANSWERED,   // its response is being sent
    VISIT_WEBSOCKET,  // an open client, and so not timed
    VISIT_CLOSING,    // a WebSocket whose last messages are being sent
    VISIT_CLOSE_SENT, // a WebSocket that has yet to answer our Close frame
    VISIT_DROPPED,    // the library is letting go of it
} VisitState;

// One socket.
typedef struct Visit {
    Http *http;
    VisitState state;
    uint64_t deadline; // of connections_timeout_clock
    TAILQ_ENTRY(Visit) link;
    struct lws *socket;
    Peer peer;
    bool is_let_in; // may read pages about the world
    char *token;    // offered, and not yet tried
    Page page;      // what the token is offered for
    bool head_only, upgraded;
    Text made;                 // the body, when it is not one of the viewer's files
    const unsigned char *body; // what is left to send of it
    size_t body_left;
    Connection *connection;
} Visit;

static bool is_timed(const Visit *visit) { return visit->state != VISIT_WEBSOCKET && visit->state != VISIT_DROPPED; }

static void stop_timing(Visit *visit) {
    assert(is_timed(visit));
    TAILQ_REMOVE(&visit->http->timed, visit, link);
    visit->http->timed_count--;
}

// Closes the socket without sending what is left. Not for use inside the socket's own callback.
static void drop(Visit *visit) {
    stop_timing(visit);
    visit->state = VISIT_DROPPED;
    visit->http->dropped_count++;
    shutdown(lws_get_socket_fd(visit->socket), SHUT_RDWR); // or the library would wait to flush it
    lws_set_timeout(visit->socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
}

static void drop_late_visits(Http *http) {
    const uint64_t now = connections_timeout_clock(http->server), deadline = uv_hrtime() + 2 * SLICE;
    Visit *next = TAILQ_FIRST(&http->timed);
    while (next) {
        Visit *visit = next;
        next = TAILQ_NEXT(visit, link);
        if (now < visit->deadline) continue;
        drop(visit);
        if (uv_hrtime() >= deadline) return;
    }
}

static void finish_stopping(Http *http) {
    uv_close((uv_handle_t *)&http->timer, NULL);
    if (http->context) lws_context_destroy(http->context);
}

static void on_check(uv_timer_t *timer) {
    Http *http = timer->data;
    if (!http->stop_deadline) {
        drop_late_visits(http);
        if (!http->timed_count) uv_timer_stop(timer);
    } else if (!http->websocket_count || uv_hrtime() >= http->stop_deadline) {
        finish_stopping(http);
    }
}

static void start_timing(Visit *visit, uint64_t deadline) {
    Http *http = visit->http;
    assert(is_timed(visit));
    visit->deadline = deadline;
    TAILQ_INSERT_TAIL(&http->timed, visit, link);
    http->timed_count++;
    if (!uv_is_active((uv_handle_t *)&http->timer)) uv_timer_start(&http->timer, on_check, CHECK_MS, CHECK_MS);
}

// Each function below that returns an int returns the callback's: -1 closes the socket once it has been flushed.
static int respond(Visit *visit, const char *status, const char *more_headers, const char *media_type, const void *body,
                   size_t size) {
    char head[LWS_PRE + sizeof fixed_headers + 512];
    const int length = snprintf(head + LWS_PRE, sizeof head - LWS_PRE,
                                "HTTP/1.1 %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\n%s%s\r\n", status,
                                media_type, size, more_headers, fixed_headers);
    assert(visit->state == VISIT_ASKING);
    visit->state = VISIT_ANSWERED;
    visit->deadline = connections_timeout_clock(visit->http->server) + RESPONSE_TIMEOUT;
    if (lws_write(visit->socket, (uint8_t *)head + LWS_PRE, (size_t)length, LWS_WRITE_HTTP_HEADERS) < 0 ||
        visit->head_only)
        return -1;
    visit->body = body;
    visit->body_left = size;
    lws_set_timeout(visit->socket, NO_PENDING_TIMEOUT, 0);
    lws_callback_on_writable(visit->socket);
    return 0;
}

static int send_body(Visit *visit) {
    if (!visit->body) return 0;
    uint8_t piece[LWS_PRE + WEBSOCKET_WRITE_BYTES];
    const size_t length = visit->body_left < WEBSOCKET_WRITE_BYTES ? visit->body_left : WEBSOCKET_WRITE_BYTES;
    memcpy(piece + LWS_PRE, visit->body, length);
    visit->body += length;
    visit->body_left -= length;
    if (lws_write(visit->socket, piece + LWS_PRE, length, LWS_WRITE_HTTP) < 0 || !visit->body_left) return -1;
    lws_callback_on_writable(visit->socket);
    return 0;
}

// Short enough to send at once, which a refused upgrade needs.
static int respond_with_line(Visit *visit, const char *status, const char *more_headers, const char *line) {
    if (respond(visit, status, more_headers, PLAIN_TEXT, line, strlen(line)) == 0) send_body(visit);
    return -1;
}

static int refuse_token(Visit *visit) {
    return respond_with_line(visit, "401 Unauthorized", "WWW-Authenticate: Bearer\r\n",
                             "This needs the observer or the admin token, as \"Authorization: Bearer TOKEN\".\n");
}

// Empty if it is absent. One that is too long reads as "?", which no check accepts.
static void copy_header(const Visit *visit, enum lws_token_indexes header, char *text, int size) {
    if (lws_hdr_copy(visit->socket, text, size, header) < 0) snprintf(text, (size_t)size, "?");
}

static bool refused_as_foreign(Visit *visit) {
    Http *http = visit->http;
    char host[ADDRESS_BYTES] = "", origin[ADDRESS_BYTES + 16] = "";
    copy_header(visit, WSI_TOKEN_HOST, host, sizeof host);
    copy_header(visit, WSI_TOKEN_ORIGIN, origin, sizeof origin);
    const bool own_host = site_accepts_host(&http->site, host);
    if (own_host && (!origin[0] || site_accepts_origin(&http->site, origin, host))) return false;
    Error why;
    error_set(&why, ERROR_FORBIDDEN, NULL, "refused \"%.100s\"; if that is your proxy, name it with --public-url",
              own_host ? origin : host);
    guard_trip(&http->server->guards, own_host ? GUARD_FOREIGN_ORIGIN : GUARD_FOREIGN_HOST, &visit->peer, why.message);
    respond_with_line(visit, "403 Forbidden", "",
                      own_host ? "Foreign Origin. Behind a proxy, start atmosd with --public-url.\n"
                               : "Foreign Host. Behind a proxy, start atmosd with --public-url.\n");
    return true;
}

static void read_offered_token(Visit *visit) {
    static const char scheme[] = "Bearer ";
    char header[TOKEN_BYTES + 32] = "";
    copy_header(visit, WSI_TOKEN_HTTP_AUTHORIZATION, header, sizeof header);
    if (strncasecmp(header, scheme, strlen(scheme)) == 0)
        visit->token = copy_string(header + strlen(scheme) + strspn(header + strlen(scheme), " "));
}

static TokenVerdict try_token(Visit *visit) {
    Server *server = visit->http->server;
    if (!visit->token) return TOKEN_RIGHT;
    User *user = NULL;
    const TokenVerdict verdict = token_try(&server->tokens, &server->guards, &visit->peer, visit->token, &user);
    if (user) visit->is_let_in = true;
    if (verdict != TOKEN_WRONG) return verdict; // a WebSocket's connection tries it for itself
    free(visit->token);
    visit->token = NULL;
    return verdict;
}

static int serve_page(Visit *visit) {
    Server *server = visit->http->server;
    if (visit->state != VISIT_ASKING) return 0;
    if (!visit->is_let_in && try_token(visit) == TOKEN_WAIT) {
        lws_set_timer_usecs(visit->socket, TOKEN_RETRY_US);
        return 0;
    }
    if (!visit->is_let_in) return refuse_token(visit);
    if (server->stopping) return respond_with_line(visit, "503 Service Unavailable", "", "stopping\n");
    if (visit->page == PAGE_HEALTH)
        return store_counters(server->store)->failing ? respond_with_line(visit, "503 Service Unavailable", "",
                                                                          "the world cannot be written to the disk\n")
                                                      : respond_with_line(visit, "200 OK", "", "ok\n");
    metrics_write(server, &visit->made);
    return respond(visit, "200 OK", "", "text/plain; version=0.0.4; charset=utf-8", visit->made.items,
                   visit->made.count);
}

static int serve_request(Visit *visit, const char *path) {
    if (visit->state != VISIT_ASKING) return -1;
    visit->head_only = lws_hdr_total_length(visit->socket, WSI_TOKEN_HEAD_URI) > 0;
    if (refused_as_foreign(visit)) return -1;
    if (!visit->head_only && !lws_hdr_total_length(visit->socket, WSI_TOKEN_GET_URI))
        return respond_with_line(visit, "405 Method Not Allowed", "Allow: GET, HEAD\r\n", "Only GET and HEAD.\n");

    const bool wants_health = strcmp(path, "/healthz") == 0;
    if (wants_health || strcmp(path, "/metrics") == 0) {
        visit->page = wants_health ? PAGE_HEALTH : PAGE_METRICS;
        if (!visit->token) read_offered_token(visit);
        return serve_page(visit);
    }
    // These need no token: they say nothing of the world, and the page must load before it can offer one.
    const WebFile *file = web_file_find(path);
    if (file) return respond(visit, "200 OK", "", file->media_type, file->bytes, file->size);
    if (strcmp(path, "/ws") == 0)
        return respond_with_line(visit, "426 Upgrade Required", "Upgrade: websocket\r\n", "This is a WebSocket.\n");
    return respond_with_line(visit, "404 Not Found", "",
                             strcmp(path, "/") == 0 ? "This atmosd was built without the viewer.\n" : "Not found.\n");
}

static int confirm_upgrade(Visit *visit, char *protocol) {
    if (visit->state != VISIT_ASKING) return -1;
    if (strcasecmp(protocol, "websocket") != 0) {
        // An offer of HTTP/2 may be ignored (RFC 9110, 7.8). The library has no call for that, but it reads the
        // header again after this callback, and goes on with HTTP/1.1 if that names no protocol.
        protocol[0] = '\0';
        return 0;
    }
    char path[8] = "";
    copy_header(visit, WSI_TOKEN_GET_URI, path, sizeof path);
    if (refused_as_foreign(visit)) return -1;
    if (strcmp(path, "/ws") != 0) return respond_with_line(visit, "404 Not Found", "", "The WebSocket is at /ws.\n");
    // A browser cannot send the header, so a client without one is let in as far as `auth`.
    read_offered_token(visit);
    return try_token(visit) == TOKEN_WRONG ? refuse_token(visit) : 0;
}

static void begin_closing(Connection *connection) {
    Visit *visit = lws_get_opaque_user_data(connection->link);
    assert(visit->state == VISIT_WEBSOCKET);
    visit->state = VISIT_CLOSING;
    start_timing(visit, connections_timeout_clock(connection->server) + CLOSING_TIMEOUT);
    lws_callback_on_writable(visit->socket);
}

static int write_to_client(Visit *visit) {
    Connection *connection = visit->connection;
    if (!connection || !websocket_write_output(connection)) return -1;
    if (visit->state != VISIT_CLOSING || !output_is_empty(&connection->output)) return 0;
    visit->state = VISIT_CLOSE_SENT;
    websocket_set_reading(connection, true); // for the client's own Close frame
    return websocket_write_close_frame(connection) ? 0 : -1;
}

static int become_client(Visit *visit) {
    static const Transport transport = {websocket_send, websocket_set_reading, begin_closing};
    Http *http = visit->http;
    if (http->server->stopping) return -1;
    visit->upgraded = true;
    http->websocket_count++;
    stop_timing(visit);
    visit->state = VISIT_WEBSOCKET;
    visit->connection = connection_create(http->server, &transport, visit->socket, &visit->peer);
    visit->connection->offered_token = visit->token;
    visit->token = NULL;
    connection_admit(visit->connection);
    requests_try_offered_token(visit->connection);
    return 0;
}

static void lose_client(Visit *visit) {
    if (visit->connection) connection_gone(visit->connection);
    visit->connection = NULL;
}

static void end_visit(Visit *visit) {
    lose_client(visit);
    if (is_timed(visit)) stop_timing(visit);
    if (visit->state == VISIT_DROPPED) visit->http->dropped_count--;
    if (visit->upgraded) visit->http->websocket_count--;
    lws_set_opaque_user_data(visit->socket, NULL);
    list_free(&visit->made);
    free(visit->token);
    free(visit);
}

static int on_event(struct lws *socket, enum lws_callback_reasons reason, __attribute__((unused)) void *user, void *in,
                    size_t length) {
    Visit *visit = socket ? lws_get_opaque_user_data(socket) : NULL;
    if (!visit) return 0;
    switch (reason) {
    case LWS_CALLBACK_HTTP: ticker_keep_time(visit->http->server); return serve_request(visit, in);
    case LWS_CALLBACK_TIMER: return serve_page(visit);
    case LWS_CALLBACK_HTTP_WRITEABLE: return send_body(visit);
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: ticker_keep_time(visit->http->server); return confirm_upgrade(visit, in);
    case LWS_CALLBACK_ESTABLISHED: return become_client(visit);
    case LWS_CALLBACK_RECEIVE:
        ticker_keep_time(visit->http->server);
        if (visit->connection) websocket_received(visit->connection, in, length);
        return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE: ticker_keep_time(visit->http->server); return write_to_client(visit);
    // The library echoes a client's Close frame, unless that is the answer to ours.
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE: return visit->state == VISIT_CLOSE_SENT ? -1 : 0;
    case LWS_CALLBACK_CLOSED: lose_client(visit); return 0;
    case LWS_CALLBACK_WSI_DESTROY: end_visit(visit); return 0;
    default: return 0;
    }
}

bool http_accepted(void *context, int socket, const Peer *peer) {
    Http *http = context;
    // A real request is over in moments, so the oldest socket is the least likely to be one.
    if (http->timed_count >= http->max_timed) {
        Visit *oldest = TAILQ_FIRST(&http->timed);
        guard_trip(&http->server->guards, GUARD_HTTP_CLIENTS, &oldest->peer,
                   "closed: too many HTTP requests are under way, and this is the oldest");
        drop(oldest);
    }
    struct lws *adopted = lws_adopt_socket_vhost(http->vhost, socket); // closes the socket if it fails
    if (!adopted) return false;
    Visit *visit = allocate_zeroed(1, sizeof *visit);
    *visit =
        (Visit){.http = http, .socket = adopted, .peer = *peer, .is_let_in = user_without_token(&http->server->tokens)};
    lws_set_opaque_user_data(adopted, visit);
    start_timing(visit, connections_new_deadline(http->server));
    return http->dropped_count < MOST_DROPPED;
}

bool http_start(Http *http, uv_loop_t *loop, Error *error) {
    static const struct lws_protocols protocols[] = {{.name = "msgpack-rpc",
                                                      .callback = on_event,
                                                      .rx_buffer_size = RECEIVE_BYTES,
                                                      .tx_packet_size = 2 * WEBSOCKET_WRITE_BYTES},
                                                     {0}};
    // The library's pings keep a timer for each socket in one sorted list, so that a crowd joins in quadratic time.
    // TCP's keep-alive finds dead peers instead.
    static const lws_retry_bo_t no_pings = {0};
    lws_set_log_level(0, NULL); // its lines are unbounded, and quote what clients send
    const struct lws_context_creation_info info = {
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   LWS_SERVER_OPTION_SKIP_SERVER_CANONICAL_NAME | LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN,
        .foreign_loops = (void *[]){loop},
        .pcontext = &http->context,
        .port = CONTEXT_PORT_NO_LISTEN_SERVER, // our listener hands it sockets
        .protocols = protocols,
        .retry_and_idle_policy = &no_pings,
        .max_http_header_data = MAX_HEADER_BYTES,
        .timeout_secs = LIBRARY_TIMEOUT_S,
        .timeout_secs_ah_idle = LIBRARY_TIMEOUT_S,
        .uid = (__typeof__(info.uid))-1, // keep ours; the type differs between versions of the library
        .gid = (__typeof__(info.gid))-1,
    };
    TAILQ_INIT(&http->timed);
    uv_timer_init(loop, &http->timer);
    http->timer.data = http;
    http->context = lws_create_context(&info);
    http->vhost = http->context ? lws_create_vhost(http->context, &info) : NULL;
    return http->vhost || failure(error, ERROR_IO,
                                  "libwebsockets cannot run on libuv: install its plug-in "
                                  "(libwebsockets-evlib-uv), or serve with --http off");
}

void http_stop(Http *http) {
    if (!http->timer.data) return; // it never started
    http->stop_deadline = uv_hrtime() + CLOSING_TIMEOUT;
    uv_timer_start(&http->timer, on_check, 0, 1);
}

// On a loop that is not its own, the library closes its handles in the first call, and frees its memory in the second.
void http_free(Http *http) {
    if (http->context) lws_context_destroy(http->context);
}
