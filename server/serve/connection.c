// A connection's life, from opening to closing, and its output. Its input is in requests.c.
#include "server/serve/requests.h"
#include "server/serve/server.h"

#include <string.h>

void connections_init(Connections *connections) {
    for (RollName roll = 0; roll < ROLL_COUNT; roll++) TAILQ_INIT(&connections->rolls[roll].members);
    if (!msgpack_zone_init(&connections->zone, MSGPACK_ZONE_CHUNK_SIZE)) abort();
    msgpack_packer_init(&connections->packer, &connections->message, msgpack_sbuffer_write);
}

void connections_free(Connections *connections) {
    id_map_free(&connections->backlogs.holders);
    msgpack_zone_destroy(&connections->zone);
    arena_free(&connections->arena);
    msgpack_sbuffer_destroy(&connections->message);
}

void roll_join(Connection *connection, RollName roll) {
    if (connection_is_on(connection, roll) || connection->state != CONNECTION_OPEN) return;
    Roll *list = &connection->server->connections.rolls[roll];
    TAILQ_INSERT_TAIL(&list->members, connection, places[roll]);
    list->count++;
    connection->rolls |= (uint8_t)(1U << roll);
}

void roll_leave(Connection *connection, RollName roll) {
    if (!connection_is_on(connection, roll)) return;
    Roll *list = &connection->server->connections.rolls[roll];
    TAILQ_REMOVE(&list->members, connection, places[roll]);
    list->count--;
    connection->rolls &= (uint8_t) ~(1U << roll);
}

Connection *roll_first(const Server *server, RollName roll) {
    return TAILQ_FIRST(&server->connections.rolls[roll].members);
}

uint32_t roll_count(const Server *server, RollName roll) { return server->connections.rolls[roll].count; }

Connection *connection_create(Server *server, const Transport *transport, void *link, const Peer *peer) {
    Connection *connection = allocate_zeroed(1, sizeof *connection);
    *connection = (Connection){.server = server,
                               .transport = transport,
                               .link = link,
                               .peer = *peer,
                               .reading = true,
                               .access = access_without_token(&server->tokens),
                               .opened = uv_hrtime()};
    return connection;
}

void connection_admit(Connection *connection) {
    Server *server = connection->server;
    server->connections.accepted++;
    if (roll_count(server, ROLL_OPEN) >= server->settings.max_clients) {
        // The oldest stranger gives way, so that strangers cannot keep out those who have a token.
        Connection *stranger = roll_first(server, ROLL_STRANGERS);
        Error full;
        error_set(&full, ERROR_LIMIT, NULL, "the server is full: it takes %d clients",
                  (int)server->settings.max_clients);
        connection_trip_and_close(stranger ? stranger : connection, GUARD_MAX_CLIENTS, &full);
    }
    roll_join(connection, ROLL_OPEN);
    connection_set_access(connection, connection->access);
}

void connection_set_access(Connection *connection, Access access) {
    connection->access = access;
    if (access != ACCESS_ANYONE) {
        roll_leave(connection, ROLL_STRANGERS);
        return;
    }
    roll_join(connection, ROLL_STRANGERS);
    server_watch_clock(connection->server);
}

msgpack_packer *connection_begin_message(Connection *connection) {
    msgpack_sbuffer_clear(&connection->server->connections.message);
    return &connection->server->connections.packer;
}

void connection_queue_message(Connection *connection) {
    const msgpack_sbuffer *message = &connection->server->connections.message;
    Frame *frame = frame_create(message->size);
    memcpy(frame_bytes(frame), message->data, message->size);
    output_push(&connection->output, frame, OUTPUT_REPLY);
}

static void withdraw(Connection *connection) {
    fanout_unsubscribe(connection);
    for (RollName roll = 0; roll < ROLL_COUNT; roll++) roll_leave(connection, roll);
}

void connection_close(Connection *connection, const Error *why) {
    if (connection->state != CONNECTION_OPEN) return;
    withdraw(connection);
    connection->state = CONNECTION_CLOSING;
    if (why) {
        msgpack_packer *packer = connection_begin_message(connection);
        rpc_pack_notification(packer, "closing", 1);
        pack_error(packer, why);
        connection_queue_message(connection);
    }
    connection->transport->close(connection);
}

void connection_trip_and_close(Connection *connection, Guard guard, const Error *why) {
    Error told;
    error_set(&told, why->code, NULL, "closed: %s", why->message);
    guard_trip(&connection->server->guards, guard, &connection->peer, told.message);
    connection_close(connection, why);
}

static void free_when_unused(Connection *connection) {
    if (connection->state == CONNECTION_GONE && !connection->tickets) free(connection);
}

void connection_gone(Connection *connection) {
    withdraw(connection);
    connection->state = CONNECTION_GONE;
    requests_forget(connection);
    output_free(&connection->output, &connection->server->connections.backlogs);
    free_when_unused(connection);
}

void connection_defer(Connection *connection) {
    roll_join(connection, ROLL_READY);
    server_wake(connection->server);
}

void connection_sent(Connection *connection, size_t bytes) {
    Connections *all = &connection->server->connections;
    all->bytes_sent += bytes;
    output_consume(&connection->output, &all->backlogs, bytes);
    roll_leave(connection, ROLL_BACKLOGGED);
    if (!output_is_empty(&connection->output))
        roll_join(connection, ROLL_BACKLOGGED);
    else if (connection->lagging || connection->input_waits || connection->input_ended)
        connection_defer(connection);
}

static bool output_is_past_limit(const Server *server) {
    return server->connections.backlogs.bytes > (size_t)server->settings.max_output_mib << 20 &&
           roll_count(server, ROLL_BACKLOGGED);
}

void connection_flush(Connection *connection) {
    if (connection->state != CONNECTION_OPEN || output_is_empty(&connection->output)) return;
    connection->transport->send(connection);
    if (connection->state != CONNECTION_OPEN || output_is_empty(&connection->output)) return;
    output_count_as_backlog(&connection->output, &connection->server->connections.backlogs);
    roll_join(connection, ROLL_BACKLOGGED);
    if (output_is_past_limit(connection->server)) server_wake(connection->server);
}

Ticket *ticket_take(Connection *connection, uint64_t id, bool is_command) {
    Ticket *ticket = allocate_zeroed(1, sizeof *ticket);
    *ticket = (Ticket){connection, id};
    connection->tickets++;
    connection->tickets_are_commands = is_command;
    return ticket;
}

void ticket_finish(void *ticket, const Error *error) {
    const Ticket finished = *(Ticket *)ticket;
    Connection *connection = finished.connection;
    free(ticket);
    connection->tickets--;
    if (connection->state != CONNECTION_OPEN) {
        free_when_unused(connection);
        return;
    }
    reply_with_outcome(connection, finished.id, error);
    connection_defer(connection);
}

static void close_longest_stalled(Server *server) {
    Connection *connection = roll_first(server, ROLL_BACKLOGGED);
    guard_trip(&server->guards, GUARD_MAX_OUTPUT, &connection->peer,
               "closed: unsent output has passed --max-output, and this client has taken none for the longest");
    output_free(&connection->output, &server->connections.backlogs);
    connection_close(connection, NULL);
}

bool connections_work(Server *server, uint64_t deadline) {
    for (uint32_t left = roll_count(server, ROLL_READY); left && roll_count(server, ROLL_READY); left--) {
        Connection *connection = roll_first(server, ROLL_READY);
        roll_leave(connection, ROLL_READY);
        requests_resume(connection);
        if (uv_hrtime() >= deadline) break;
    }
    while (output_is_past_limit(server)) {
        close_longest_stalled(server);
        if (uv_hrtime() >= deadline) break;
    }
    return roll_count(server, ROLL_READY) || output_is_past_limit(server);
}

bool connections_sweep(Server *server) {
    const uint64_t now = uv_hrtime(), timeout = span_of(server->settings.client_timeout_s);
    const uint64_t deadline = now + 2 * SLICE; // closing is slow, and a whole crowd may time out together
    Error late;
    error_set(&late, ERROR_LIMIT, NULL, "no token came within %g s", server->settings.client_timeout_s);
    for (Connection *oldest; (oldest = roll_first(server, ROLL_STRANGERS)) && uv_hrtime() < deadline;) {
        if (now - oldest->opened < timeout) break;
        connection_trip_and_close(oldest, GUARD_AUTH_TIMEOUT, &late);
    }

    error_set(&late, ERROR_LIMIT, NULL, "a message was still unfinished after %g s", server->settings.client_timeout_s);
    for (uint32_t left = roll_count(server, ROLL_TIMED); left && uv_hrtime() < deadline + SLICE; left--) {
        Connection *connection = roll_first(server, ROLL_TIMED);
        roll_leave(connection, ROLL_TIMED);
        if (connection->input_waits)
            connection_defer(connection);
        else if (connection->message_began && now - connection->message_began >= timeout)
            connection_trip_and_close(connection, GUARD_MESSAGE_TIMEOUT, &late);
        else if (connection->message_began)
            roll_join(connection, ROLL_TIMED);
    }
    return roll_count(server, ROLL_STRANGERS) || roll_count(server, ROLL_TIMED);
}
