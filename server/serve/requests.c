#include "server/serve/requests.h"

#include "server/serve/methods.h"
#include "server/serve/server.h"

#include <string.h>

enum {
    MAX_UNREAD_REPLY_BYTES = 256 << 10,
    // A client that is not an admin may have a quarter of the server's time, however few its requests.
    TIME_CHARGE_FACTOR = 4,
};
#define REQUEST_CREDIT SECOND

static const ScanLimits stranger_limits = {.bytes = 4096, .elements = 256, .depth = 8};

void reply_with_outcome(Connection *connection, uint64_t id, const Error *error) {
    msgpack_packer *packer = connection_begin_message(connection);
    if (error) {
        rpc_pack_error(packer, id, error);
    } else {
        rpc_pack_reply(packer, id);
        msgpack_pack_true(packer);
    }
    connection_queue_message(connection);
}

static void charge(Connection *connection, uint64_t began, uint64_t ended, uint64_t least) {
    const uint64_t cost = later_of(least, (ended - began) * TIME_CHARGE_FACTOR);
    // One request that the machine held up must not cost more than the whole credit.
    connection->paid_until = later_of(connection->paid_until, began) + (cost < REQUEST_CREDIT ? cost : REQUEST_CREDIT);
}

static void wait_for_clock(Connection *connection) {
    roll_join(connection, ROLL_TIMED);
    server_watch_clock(connection->server);
}

// Whatever holds a request back also sees to it that the connection is resumed.
static bool may_take_request(Connection *connection, uint64_t now) {
    Server *server = connection->server;
    if (server->stopping || (connection->tickets && !connection->tickets_are_commands)) return false;
    if (connection->output.bytes[OUTPUT_REPLY] > MAX_UNREAD_REPLY_BYTES) connection_flush(connection);
    if (connection->output.bytes[OUTPUT_REPLY] > MAX_UNREAD_REPLY_BYTES) {
        guard_trip(&server->guards, GUARD_UNREAD_REPLIES, &connection->peer,
                   "requests wait until it reads its replies");
        return false;
    }
    if (connection->access != ACCESS_ADMIN && connection->paid_until > now + REQUEST_CREDIT) {
        guard_trip(&server->guards, GUARD_REQUEST_RATE, &connection->peer,
                   "requests are delayed: they pass --max-request-rate, or a quarter of the server's time");
        wait_for_clock(connection);
        return false;
    }
    return connection->state == CONNECTION_OPEN;
}

static bool try_offered_token(Connection *connection) {
    Server *server = connection->server;
    Access access = connection->access;
    if (token_try(&server->tokens, &server->guards, &connection->peer, connection->offered_token, &access) ==
        TOKEN_WAIT) {
        wait_for_clock(connection);
        return false;
    }
    connection_set_access(connection, access);
    free(connection->offered_token);
    connection->offered_token = NULL;
    return true;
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

static Handling handle_message(Connection *connection, const char *bytes, size_t length) {
    Connections *all = &connection->server->connections;
    RpcMessage message;
    Error error;
    Handling handling = HANDLED;
    if (!rpc_unpack(bytes, length, &all->zone, &message, &error))
        connection_trip_and_close(connection, GUARD_NOT_RPC, &error);
    else if (message.kind == RPC_REQUEST)
        handling = method_call(connection, &message, &all->arena);
    msgpack_zone_clear(&all->zone);
    arena_clear(&all->arena);
    return handling;
}

// Returns how many bytes it is done with, and sets `input_waits`.
static size_t handle_input(Connection *connection, const char *bytes, size_t available) {
    Server *server = connection->server;
    const uint64_t least_cost = SECOND / (uint64_t)server->settings.max_request_rate;
    uint64_t now = uv_hrtime();
    const uint64_t deadline = now + SLICE;
    size_t used = 0;
    connection->input_waits = true;
    if (connection->offered_token && !try_offered_token(connection)) return 0;
    while (used < available) {
        if (!may_take_request(connection, now)) return used;
        size_t length = 0;
        if (find_message(connection, bytes + used, available - used, &length) != SCAN_COMPLETE) break;
        connection->message_began = 0;
        const Handling handling = handle_message(connection, bytes + used, length);
        if (handling == WAITS_FOR_CLOCK) wait_for_clock(connection);
        if (handling == WAITS_FOR_CLOCK || handling == WAITS_FOR_TICKETS) return used;
        used += length;
        server->connections.requests++;
        const uint64_t began = now;
        charge(connection, began, now = uv_hrtime(), least_cost);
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

static void keep_input(Connection *connection, const char *bytes, size_t length) {
    Server *server = connection->server;
    Text *input = &connection->input;
    if (connection->input_start) {
        input->count -= connection->input_start;
        memmove(input->items, input->items + connection->input_start, input->count);
        connection->input_start = 0;
    }
    server->connections.input_bytes -= input->capacity;
    text_append(input, bytes, length);
    server->connections.input_bytes += input->capacity;

    // A small remainder is always let through, so that those who fill the memory cannot shut out everyone else.
    if (server->connections.input_bytes <= (size_t)server->settings.max_input_mib << 20 ||
        input->count <= stranger_limits.bytes || connection->access == ACCESS_ADMIN)
        return;
    drop_input(connection);
    Error error;
    error_set(&error, ERROR_LIMIT, NULL, "clients' unhandled requests have passed --max-input");
    connection_trip_and_close(connection, GUARD_MAX_INPUT, &error);
}

static void handle_kept_input(Connection *connection) {
    const Text *input = &connection->input;
    const char *rest = input->items ? input->items + connection->input_start : "";
    connection->input_start += (uint32_t)handle_input(connection, rest, input->count - connection->input_start);
    if (connection->input_start == input->count) drop_input(connection);
}

// After handling input: sends, and decides whether to read more.
static void settle(Connection *connection) {
    // One that is about to be served again sends then, so that a reply and its snapshot share a write.
    if (!connection_is_on(connection, ROLL_READY)) connection_flush(connection);
    if (connection->state != CONNECTION_OPEN) return;
    if (connection->input_ended && !connection->input_waits && !connection->tickets &&
        output_is_empty(&connection->output)) {
        connection_close(connection, NULL);
        return;
    }
    if (connection->input_waits) connection->message_began = 0;
    if (connection->input.count && !connection->input_waits && !connection->message_began) {
        connection->message_began = uv_hrtime();
        wait_for_clock(connection);
    }
    const bool reading = !connection->input_waits && !connection->input_ended;
    if (reading != connection->reading) connection->transport->set_reading(connection, connection->reading = reading);
}

void connection_receive(Connection *connection, const char *bytes, size_t length) {
    if (connection->state != CONNECTION_OPEN || !length) return;
    connection->server->connections.bytes_received += length;
    if (connection->input.count || connection_is_on(connection, ROLL_READY)) {
        keep_input(connection, bytes, length);
        if (connection_is_on(connection, ROLL_READY))
            connection->input_waits = true;
        else if (connection->state == CONNECTION_OPEN)
            handle_kept_input(connection);
    } else {
        const size_t used = handle_input(connection, bytes, length);
        if (used < length && connection->state == CONNECTION_OPEN) keep_input(connection, bytes + used, length - used);
    }
    settle(connection);
}

void connection_end_input(Connection *connection) {
    connection->input_ended = true;
    settle(connection);
}

void requests_resume(Connection *connection) {
    const uint64_t began = uv_hrtime();
    if (fanout_serve(connection)) charge(connection, began, uv_hrtime(), 0);
    if (connection->input_waits) handle_kept_input(connection);
    connection_flush(connection);
    settle(connection);
}
