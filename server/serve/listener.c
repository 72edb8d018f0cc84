#include "server/serve/listener.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

enum {
    ACCEPTS_AT_ONCE = 64,
    BACKLOG = 65535, // the kernel lowers it to net.core.somaxconn
    RETRY_MS = 100,
    // Or the kernel would hold megabytes for a client that has stopped reading, out of our sight.
    UNSENT_KERNEL_BYTES = 64 << 10,
    KEEPALIVE_S = 60,
};

bool listener_resolve(Listener *listener, const char *address, const char *flag, Error *error) {
    char host[ADDRESS_BYTES], service[8];
    uint16_t port;
    if (!address_split(address, host, &port, error)) return false;
    snprintf(service, sizeof service, "%u", port);
    struct addrinfo *found;
    const int status = getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (status) {
        // Only a name that is known not to exist is a bad setting. Any other failure may pass, and is worth a restart.
        const bool is_bad_setting = status == EAI_NONAME || status == EAI_NODATA || status == EAI_ADDRFAMILY;
        return failure(error, is_bad_setting ? ERROR_BAD_REQUEST : ERROR_IO, "%s %s: %s", flag, address,
                       gai_strerror(status));
    }
    // For a name with both kinds of address, such as localhost, IPv4 is the one that every client tries.
    const struct addrinfo *chosen = found;
    while (chosen && chosen->ai_family != AF_INET) chosen = chosen->ai_next;
    if (!chosen) chosen = found;
    if (chosen) memcpy(&listener->bound, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

static void set_option(int socket, int level, int name, int value) {
    setsockopt(socket, level, name, &value, sizeof value);
}

bool listener_bind(Listener *listener, const char *flag, Error *error) {
    const int made = socket(listener->bound.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    listener->socket = made;
    if (made >= 0) {
        set_option(made, SOL_SOCKET, SO_REUSEADDR, 1);
        // Accepted sockets inherit these.
        set_option(made, IPPROTO_TCP, TCP_NODELAY, 1);
        set_option(made, IPPROTO_TCP, TCP_NOTSENT_LOWAT, UNSENT_KERNEL_BYTES);
        set_option(made, SOL_SOCKET, SO_KEEPALIVE, 1);
        set_option(made, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_S);
        socklen_t size = sizeof listener->bound;
        if (bind(made, &listener->bound.any, size) == 0 && listen(made, BACKLOG) == 0 &&
            getsockname(made, &listener->bound.any, &size) == 0)
            return true;
    }
    const char *cause = strerror(errno);
    return failure(error, ERROR_IO, "cannot listen on %s: %s; choose another address with %s",
                   peer_name(&listener->bound).text, cause, flag);
}

static void on_waiting(uv_poll_t *poll, int status, int events);

static void on_retry(uv_timer_t *retry) { uv_poll_start(&((Listener *)retry->data)->poll, UV_READABLE, on_waiting); }

static void on_waiting(uv_poll_t *poll, __attribute__((unused)) int status, __attribute__((unused)) int events) {
    Listener *listener = poll->data;
    ticker_keep_time(listener->server);
    for (int i = 0; i < ACCEPTS_AT_ONCE; i++) {
        Peer peer = {0};
        const int socket =
            accept4(listener->socket, &peer.any, &(socklen_t){sizeof peer}, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket >= 0) {
            if (!listener->accepted(listener->context, socket, &peer)) return;
            continue;
        }
        if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
            // The client still waits, so polling again at once would spin.
            guard_trip(&listener->server->guards, GUARD_MAX_CLIENTS, &listener->bound, strerror(errno));
            uv_poll_stop(poll);
            uv_timer_start(&listener->retry, on_retry, RETRY_MS, 0);
        }
        return;
    }
}

void listener_start(Listener *listener, Server *server, Accepted *accepted, void *context) {
    listener->server = server;
    listener->accepted = accepted;
    listener->context = context;
    uv_poll_init(server->loop, &listener->poll, listener->socket);
    uv_timer_init(server->loop, &listener->retry);
    listener->poll.data = listener;
    listener->retry.data = listener;
    on_retry(&listener->retry);
}

void listener_close(Listener *listener) {
    if (listener->socket < 0) return;
    if (listener->server) {
        uv_close((uv_handle_t *)&listener->poll, NULL);
        uv_close((uv_handle_t *)&listener->retry, NULL);
    }
    close(listener->socket);
    listener->socket = -1;
}
