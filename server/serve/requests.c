// Bytes are handled where the transport received them, and only what is left over is copied into `input`. That is
// either the start of a message, or a whole request that has to wait (`input_waits`). A request may wait for:
//
//   the replies before it   until ticket_finish
//   the client to read      until connection_sent
//   time to pass            on CLIENTS_TIMED
//   other clients           in the scheduler's queue, or on CLIENTS_READY
//
// Each of these ends in requests_resume, which starts again at that request.
#include "server/serve/requests.h"

#include "server/serve/methods.h"
#include "server/serve/server.h"

#include <assert.h>
#include <string.h>

enum {
    MAX_UNREAD_REPLY_BYTES = 256 << 10,
    // Reading goes on behind a request that waits, so that a ping is answered and a client that leaves is noticed.
    READ_AHEAD_BYTES = 4 << 10,
    ADMIN_READ_AHEAD_BYTES = 1 << 20,
};

static const ScanLimits stranger_limits = {.bytes = 4096, .elements = 256, .depth = 8};

static void wait_for_clock(Connection *connection) {
    clients_add(connection, CLIENTS_TIMED);
    server_start_timeout_checks(connection->server);
}

static bool may_take_request(Connection *connection, uint64_t now) {
    Server *server = connection->server;
    if (server->stopping || (connection->tickets && !connection->tickets_are_commands)) return false;
    if (connection->output.bytes[OUTPUT_REPLY] > MAX_UNREAD_REPLY_BYTES) connection_flush(connection);
    if (connection->output.bytes[OUTPUT_REPLY] > MAX_UNREAD_REPLY_BYTES) {
        guard_trip(&server->guards, GUARD_UNREAD_REPLIES, &connection->peer,
                   "requests wait until it reads its replies");
        return false;
    }
    if (!scheduler_is_within_rate(connection, now)) {
        guard_trip(&server->guards, GUARD_REQUEST_RATE, &connection->peer,
                   "requests are delayed: they pass --max-request-rate, or a quarter of the server's time");
        wait_for_clock(connection);
        return false;
    }
    return connection->state == CONNECTION_OPEN;
}

static bool try_offered_token(Connection *connection) {
    Server *server = connection->server;
    User *user = connection->user;
    if (token_try(&server->tokens, &server->guards, &connection->peer, connection->offered_token, &user) ==
        TOKEN_WAIT) {
        wait_for_clock(connection);
        return false;
    }
    connection_set_user(connection, user);
    free(connection->offered_token);
    connection->offered_token = NULL;
    return true;
}

void requests_try_offered_token(Connection *connection) {
    if (connection->state == CONNECTION_OPEN && connection->offered_token)
        connection->input_waits = !try_offered_token(connection);
}

// An array of three or four. Anything else is turned away at its first byte, rather than when it ends.
static bool may_start_message(uint8_t byte) { return byte == 0x93 || byte == 0x94 || byte == 0xDC || byte == 0xDD; }

static ScanResult find_message(Connection *connection, const char *bytes, size_t available, size_t *length) {
    const ScanLimits *limits = connection->access == ACCESS_ANYONE ? &stranger_limits : &request_limits;
    Error error;
    ScanResult result = SCAN_REFUSED;
    if (may_start_message((uint8_t)bytes[0]))
        result = scan_message(&connection->scanner, limits, bytes, available, length, &error);
    else
        error_set(&error, ERROR_BAD_REQUEST, NULL, "the stream is not msgpack-rpc");
    if (result == SCAN_REFUSED)
        connection_trip_and_close(connection, error.code == ERROR_LIMIT ? GUARD_MESSAGE_SIZE : GUARD_NOT_RPC, &error);
    return result;
}

static Handling handle_message(Connection *connection, const char *bytes, size_t length, uint64_t now, Method *method) {
    Connections *all = &connection->server->connections;
    RpcMessage message;
    Error error;
    Handling handling = HANDLED;
    if (rpc_unpack(bytes, length, &all->zone, &message, &error)) {
        *method = method_of_message(&message);
        if (!scheduler_admit(connection, *method, now))
            handling = WAITS_FOR_SCHEDULER;
        else if (message.kind == RPC_REQUEST)
            handling = method_call(connection, &message, &all->arena);
    } else {
        connection_trip_and_close(connection, GUARD_NOT_RPC, &error);
    }
    msgpack_zone_clear(&all->zone);
    arena_clear(&all->arena);
    return handling;
}

// Returns how many bytes it is done with, and sets `input_waits`.
static size_t handle_input(Connection *connection, const char *bytes, size_t available) {
    Server *server = connection->server;
    uint64_t now = uv_hrtime();
    const uint64_t deadline = now + SLICE;
    size_t used = 0;
    connection->input_waits = true;
    if (connection->offered_token && !try_offered_token(connection)) return 0;
    while (used < available) {
        if (!may_take_request(connection, now)) return used;
        size_t length = 0;
        if (find_message(connection, bytes + used, available - used, &length) != SCAN_COMPLETE) break;
        connection->message_deadline = 0;
        Method method = METHOD_COUNT;
        const Handling handling = handle_message(connection, bytes + used, length, now, &method);
        if (handling == WAITS_FOR_CLOCK) {
            // It is read again at each try, which is not free for a large one.
            share_charge_time(connection->share, uv_hrtime() - now);
            wait_for_clock(connection);
        }
        if (handling != HANDLED && handling != HANDLED_AND_YIELDS) return used;
        used += length;
        server->connections.requests++;
        const uint64_t began = now;
        now = uv_hrtime();
        scheduler_charge_request(connection, method, began, now);
        if (handling == HANDLED_AND_YIELDS || (now >= deadline && used < available)) {
            connection_defer(connection);
            connection->input_waits = used < available;
            return used;
        }
    }
    connection->input_waits = false;
    return used;
}

static void drop_input(Connection *connection) {
    connection->server->connections.input_bytes -= connection->input.capacity;
    list_free(&connection->input);
    connection->input_start = 0;
}

void requests_forget(Connection *connection) {
    drop_input(connection);
    free(connection->offered_token);
    connection->offered_token = NULL;
}

static size_t unhandled_bytes(const Connection *connection) {
    return connection->input.count - connection->input_start;
}

static void keep_input(Connection *connection, const char *bytes, size_t length) {
    Server *server = connection->server;
    Text *input = &connection->input;
    // Moving the rest down only when it is the smaller half keeps the cost of each byte constant.
    if (connection->input_start > input->count / 2) {
        input->count -= connection->input_start;
        memmove(input->items, input->items + connection->input_start, input->count);
        connection->input_start = 0;
    }
    server->connections.input_bytes -= input->capacity;
    text_append(input, bytes, length);
    server->connections.input_bytes += input->capacity;

    // A small remainder is always let through, so that those who fill the memory cannot shut out everyone else.
    if (server->connections.input_bytes <= (size_t)server->settings.max_input_mib << 20 ||
        unhandled_bytes(connection) <= stranger_limits.bytes || connection->access == ACCESS_ADMIN)
        return;
    drop_input(connection);
    Error error;
    error_set(&error, ERROR_LIMIT, NULL, "clients' unhandled requests have passed --max-input");
    connection_trip_and_close(connection, GUARD_MAX_INPUT, &error);
}

static void handle_kept_input(Connection *connection) {
    const Text *input = &connection->input;
    const char *rest = input->items ? input->items + connection->input_start : "";
    connection->input_start += (uint32_t)handle_input(connection, rest, unhandled_bytes(connection));
    if (connection->input_start == input->count) drop_input(connection);
}

static void send_and_update_reading(Connection *connection) {
    // One that is about to be served again sends then, so that a reply and its snapshot share a write.
    if (!connection_is_on(connection, CLIENTS_READY)) connection_flush(connection);
    if (connection->state != CONNECTION_OPEN) return;
    if (connection->input_ended && !connection->input_waits && !connection->tickets &&
        output_is_empty(&connection->output)) {
        connection_close(connection, NULL);
        return;
    }
    if (connection->input_waits) connection->message_deadline = 0;
    if (connection->input.count && !connection->input_waits && !connection->message_deadline) {
        connection->message_deadline = connections_new_deadline(connection->server);
        wait_for_clock(connection);
    }
    const size_t read_ahead = connection->access == ACCESS_ADMIN ? ADMIN_READ_AHEAD_BYTES : READ_AHEAD_BYTES;
    const bool has_read_enough = connection->input_waits && unhandled_bytes(connection) >= read_ahead;
    const bool reading = !connection->input_ended && !has_read_enough;
    if (reading == connection->reading) return;
    connection->reading = reading;
    connection->transport->set_reading(connection, reading);
}

void requests_receive(Connection *connection, const char *bytes, size_t length) {
    if (connection->state != CONNECTION_OPEN || !length) return;
    connection->server->connections.bytes_received += length;
    if (connection->input.count || connection->input_waits || connection_is_on(connection, CLIENTS_READY)) {
        keep_input(connection, bytes, length);
        if (connection_is_on(connection, CLIENTS_READY))
            connection->input_waits = true;
        else if (connection->state == CONNECTION_OPEN && !connection->input_waits)
            handle_kept_input(connection);
    } else {
        const size_t used = handle_input(connection, bytes, length);
        if (used < length && connection->state == CONNECTION_OPEN) keep_input(connection, bytes + used, length - used);
    }
    send_and_update_reading(connection);
}

void requests_end_input(Connection *connection) {
    connection->input_ended = true;
    send_and_update_reading(connection);
}

void requests_resume(Connection *connection) {
    assert(connection->state == CONNECTION_OPEN);
    const uint64_t began = uv_hrtime();
    if (fanout_serve(connection)) scheduler_charge_snapshot(connection, began, uv_hrtime());
    if (connection->input_waits && !connection->queued.position) handle_kept_input(connection);
    connection_flush(connection);
    send_and_update_reading(connection);
}
