// A link looks its host up, then tries each address with one socket, which is closed and made again between tries.
// libuv finishes closing in later callbacks, so the link counts its live handles and is freed after the last.
#include "client/lib/link.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

enum {
    READ_BYTES = 64 << 10,
    CONNECT_TIMEOUT_MS = 10000,
    NEXT_ADDRESS_MS = 2000, // in its place while other addresses are left; long enough for one lost packet
    KEEPALIVE_S = 10,
};

struct Link {
    uv_tcp_t tcp;
    uv_timer_t timer; // ends an attempt that hangs, and defers the report of a failure
    uv_connect_t connect;
    uv_getaddrinfo_t *lookup;
    struct addrinfo *addresses, *next_address;
    const LinkEvents *events;
    void *owner;
    Text input; // holds memory only while a message is incomplete
    // What is sent while a write is under way waits for the next, so that pipelined calls share one.
    uv_write_t write;
    Text writing, waiting;
    Scanner scanner;
    int failure;    // libuv's code, for the timer to report
    int references; // one for the timer, the socket and the lookup, while each lives
    bool has_socket, is_closed;
};

static void release(Link *link) {
    assert(link->references > 0);
    link->references--;
    if (link->references) return;
    assert(link->is_closed);
    uv_freeaddrinfo(link->addresses);
    list_free(&link->input);
    list_free(&link->waiting);
    free(link);
}

static void lose(Link *link, int status) {
    if (link->is_closed) return;
    Error why;
    error_set(&why, ERROR_IO, NULL, "%s", status == UV_EOF ? "the server closed the connection" : uv_strerror(status));
    link->events->on_lost(link->owner, &why);
}

static void on_failure_due(uv_timer_t *timer) {
    Link *link = timer->data;
    lose(link, link->failure);
}

static void lose_later(Link *link, int status) {
    link->failure = status;
    uv_timer_start(&link->timer, on_failure_due, 0, 0);
}

static void try_next_address(Link *link);

static void on_socket_closed(uv_handle_t *handle) {
    Link *link = handle->data;
    if (!link->is_closed) try_next_address(link);
    release(link);
}

static void close_socket(Link *link) {
    if (link->has_socket) uv_close((uv_handle_t *)&link->tcp, on_socket_closed);
    link->has_socket = false;
}

static void on_timer_closed(uv_handle_t *handle) { release(handle->data); }

void link_close(Link *link) {
    assert(!link->is_closed);
    link->is_closed = true;
    if (link->waiting.count)
        uv_try_write((uv_stream_t *)&link->tcp, &(uv_buf_t){link->waiting.items, link->waiting.count}, 1);
    if (link->lookup) uv_cancel((uv_req_t *)link->lookup);
    close_socket(link);
    uv_close((uv_handle_t *)&link->timer, on_timer_closed);
}

// The next address is tried once the socket has closed.
static void abandon_address(Link *link, int status) {
    link->failure = status;
    uv_timer_stop(&link->timer);
    close_socket(link);
}

static void on_connect_timeout(uv_timer_t *timer) {
    Link *link = timer->data;
    // If this process was stopped, the socket may have connected long ago, and on_connect is about to run.
    struct sockaddr_storage peer;
    if (uv_tcp_getpeername(&link->tcp, (struct sockaddr *)&peer, &(int){sizeof peer}) == 0) return;
    abandon_address(link, UV_ETIMEDOUT);
}

static void on_connect(uv_connect_t *request, int status) {
    Link *link = request->handle->data;
    if (!link->has_socket) return; // this try was given up
    if (status) {
        abandon_address(link, status);
        return;
    }
    uv_timer_stop(&link->timer);
    uv_tcp_nodelay(&link->tcp, 1);
    uv_tcp_keepalive(&link->tcp, 1, KEEPALIVE_S);
    link->events->on_open(link->owner);
}

static void try_next_address(Link *link) {
    const struct addrinfo *address = link->next_address;
    if (!address) {
        lose_later(link, link->failure);
        return;
    }
    link->next_address = address->ai_next;
    uv_timer_start(&link->timer, on_connect_timeout, link->next_address ? NEXT_ADDRESS_MS : CONNECT_TIMEOUT_MS, 0);
    uv_tcp_init(link->timer.loop, &link->tcp);
    link->tcp.data = link;
    link->has_socket = true;
    link->references++;
    const int status = uv_tcp_connect(&link->connect, &link->tcp, address->ai_addr, on_connect);
    if (status) abandon_address(link, status);
}

static void on_lookup(uv_getaddrinfo_t *lookup, int status, struct addrinfo *addresses) {
    Link *link = lookup->data;
    free(lookup);
    link->lookup = NULL;
    link->addresses = addresses;
    link->next_address = addresses;
    link->failure = status;
    if (!link->is_closed) try_next_address(link);
    release(link);
}

Link *link_open(uv_loop_t *loop, const char *host, uint16_t port, const LinkEvents *events, void *owner) {
    Link *link = allocate_zeroed(1, sizeof *link);
    *link = (Link){.events = events, .owner = owner, .references = 2};
    uv_timer_init(loop, &link->timer);
    link->timer.data = link;
    char service[8];
    snprintf(service, sizeof service, "%u", port);
    uv_getaddrinfo_t *lookup = allocate_zeroed(1, sizeof *lookup);
    link->lookup = lookup;
    lookup->data = link;
    // A numeric address is read on the spot, which spares a process its pool of threads.
    const struct addrinfo numeric = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICHOST};
    if (uv_getaddrinfo(loop, lookup, NULL, host, service, &numeric) == 0) {
        on_lookup(lookup, 0, lookup->addrinfo);
        return link;
    }
    const int status =
        uv_getaddrinfo(loop, lookup, on_lookup, host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM});
    if (status) on_lookup(lookup, status, NULL);
    return link;
}

static void on_written(uv_write_t *request, int status);

static void write_waiting(Link *link) {
    if (link->writing.count || !link->waiting.count) return;
    link->writing = link->waiting;
    link->waiting = (Text){0};
    const uv_buf_t buffer = uv_buf_init(link->writing.items, link->writing.count);
    const int status = uv_write(&link->write, (uv_stream_t *)&link->tcp, &buffer, 1, on_written);
    if (!status) return;
    list_free(&link->writing);
    lose_later(link, status);
}

static void on_written(uv_write_t *request, int status) {
    Link *link = request->handle->data;
    list_free(&link->writing);
    // A broken connection is reported by the reader, after whatever the server had to say.
    if (!status && !link->is_closed) write_waiting(link);
}

void link_send(Link *link, Text *bytes) {
    assert(link->has_socket && !link->is_closed);
    text_append(&link->waiting, bytes->items, bytes->count);
    list_free(bytes);
    write_waiting(link);
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    Text *input = &((Link *)handle->data)->input;
    list_reserve(input, input->count + READ_BYTES);
    *buffer = uv_buf_init(input->items + input->count, input->capacity - input->count);
}

// Returns how many bytes it has used.
static size_t deliver_messages(Link *link) {
    msgpack_zone zone;
    msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE);
    size_t used = 0;
    for (size_t length = 0; !link->is_closed && used < link->input.count; used += length) {
        const char *start = link->input.items + used;
        Error why;
        RpcMessage message;
        const ScanResult scanned =
            scan_message(&link->scanner, &server_message_limits, start, link->input.count - used, &length, &why);
        if (scanned == SCAN_INCOMPLETE) break;
        if (scanned == SCAN_REFUSED || !rpc_unpack(start, length, &zone, &message, &why)) {
            link->events->on_lost(link->owner, &why);
            break;
        }
        link->events->on_message(link->owner, &message, length);
        msgpack_zone_clear(&zone);
    }
    msgpack_zone_destroy(&zone);
    return used;
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    (void)buffer;
    Link *link = stream->data;
    if (size < 0) {
        lose(link, (int)size);
        return;
    }
    Text *input = &link->input;
    input->count += (uint32_t)size;
    const size_t used = size ? deliver_messages(link) : 0;
    input->count -= (uint32_t)used;
    if (!input->count)
        list_free(input);
    else if (used)
        memmove(input->items, input->items + used, input->count);
}

void link_set_reading(Link *link, bool reading) {
    if (reading)
        uv_read_start((uv_stream_t *)&link->tcp, on_allocate, on_read);
    else
        uv_read_stop((uv_stream_t *)&link->tcp);
}
