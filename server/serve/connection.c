// A connection's life and its output. Its input is in requests.c.
//
//   OPEN     It takes requests, and is on CLIENTS_OPEN and any of the other lists.
//   CLOSING  The server has closed it. It is on no list, and its transport is sending what is left.
//   GONE     Its transport has let go of it. It is freed once the store has finished its last ticket.
//
// Nothing is ever done for all connections at once: each kind of pending work has a list of those that need it.
#include "server/serve/connection.h"

#include "server/serve/requests.h"
#include "server/serve/server.h"

#include <assert.h>
#include <string.h>

#define LONGEST_COUNTED_GAP (100 * MILLISECOND)

void connections_init(Connections *connections) {
    for (ClientList list = 0; list < CLIENT_LIST_COUNT; list++) TAILQ_INIT(&connections->lists[list].members);
    if (!msgpack_zone_init(&connections->zone, MSGPACK_ZONE_CHUNK_SIZE)) abort();
    msgpack_packer_init(&connections->packer, &connections->message, msgpack_sbuffer_write);
}

void connections_free(Connections *connections) {
    id_map_free(&connections->backlogs.holders);
    msgpack_zone_destroy(&connections->zone);
    arena_free(&connections->arena);
    msgpack_sbuffer_destroy(&connections->message);
}

void clients_add(Connection *connection, ClientList list) {
    if (connection_is_on(connection, list) || connection->state != CONNECTION_OPEN) return;
    ClientQueue *queue = &connection->server->connections.lists[list];
    TAILQ_INSERT_TAIL(&queue->members, connection, links[list]);
    queue->count++;
    connection->list_bits |= (uint8_t)(1U << list);
}

void clients_remove(Connection *connection, ClientList list) {
    if (!connection_is_on(connection, list)) return;
    ClientQueue *queue = &connection->server->connections.lists[list];
    TAILQ_REMOVE(&queue->members, connection, links[list]);
    queue->count--;
    connection->list_bits &= (uint8_t) ~(1U << list);
}

Connection *clients_first(const Server *server, ClientList list) {
    return TAILQ_FIRST(&server->connections.lists[list].members);
}

uint32_t clients_count(const Server *server, ClientList list) { return server->connections.lists[list].count; }

uint64_t connections_timeout_clock(Server *server) {
    Connections *all = &server->connections;
    const uint64_t now = uv_hrtime();
    all->timeout_clock += earlier_of(now - all->timeout_clock_read_at, LONGEST_COUNTED_GAP);
    all->timeout_clock_read_at = now;
    return all->timeout_clock;
}

uint64_t connections_new_deadline(Server *server) {
    return connections_timeout_clock(server) + span_of(server->settings.client_timeout_s);
}

Connection *connection_create(Server *server, const Transport *transport, void *link, const Peer *peer) {
    Connection *connection = allocate_zeroed(1, sizeof *connection);
    *connection = (Connection){.server = server,
                               .transport = transport,
                               .link = link,
                               .peer = *peer,
                               .reading = true,
                               .access = ACCESS_ANYONE,
                               .share = &connection->own_share,
                               .auth_deadline = connections_new_deadline(server)};
    return connection;
}

void connection_admit(Connection *connection) {
    Server *server = connection->server;
    server->connections.accepted++;
    if (clients_count(server, CLIENTS_OPEN) >= server->settings.max_clients) {
        // The oldest stranger gives way, so that strangers cannot keep out those who have a token.
        Connection *stranger = clients_first(server, CLIENTS_STRANGERS);
        Error full;
        error_set(&full, ERROR_LIMIT, NULL, "the server is full: it takes %d clients",
                  (int)server->settings.max_clients);
        connection_trip_and_close(stranger ? stranger : connection, GUARD_MAX_CLIENTS, &full);
    }
    clients_add(connection, CLIENTS_OPEN);
    if (connection->state == CONNECTION_OPEN) connection_set_user(connection, user_without_token(&server->tokens));
}

void connection_set_user(Connection *connection, User *user) {
    assert(connection->state == CONNECTION_OPEN && !connection->tickets && !connection->queued.position);
    if (user) user_hold(user)->connections++;
    if (connection->user) connection->user->connections--;
    user_release(connection->user);
    connection->user = user;
    connection->access = user ? user->access : ACCESS_ANYONE;
    // Those without a name are many people, so each of their connections has a share of its own.
    const bool has_name = user && user != &connection->server->tokens.users.observer;
    connection->share = has_name ? &user->share : &connection->own_share;
    if (user) {
        clients_remove(connection, CLIENTS_STRANGERS);
        return;
    }
    clients_add(connection, CLIENTS_STRANGERS);
    server_start_timeout_checks(connection->server);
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

void connection_queue_outcome(Connection *connection, uint64_t id, const Error *error) {
    msgpack_packer *packer = connection_begin_message(connection);
    if (error) {
        rpc_pack_error(packer, id, error);
    } else {
        rpc_pack_reply(packer, id);
        msgpack_pack_true(packer);
    }
    connection_queue_message(connection);
}

static void stop_serving(Connection *connection) {
    assert(connection->state != CONNECTION_GONE);
    if (connection->state == CONNECTION_OPEN && connection->user) connection->user->connections--;
    connection->state = CONNECTION_CLOSING;
    fanout_unsubscribe(connection);
    scheduler_remove(connection);
    ticker_cancel_step(connection);
    searches_cancel(connection);
    for (ClientList list = 0; list < CLIENT_LIST_COUNT; list++) clients_remove(connection, list);
}

void connection_close(Connection *connection, const Error *why) {
    if (connection->state != CONNECTION_OPEN) return;
    stop_serving(connection);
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
    if (connection->state != CONNECTION_GONE || connection->tickets) return;
    assert(!connection->list_bits && !connection->queued.position);
    user_release(connection->user);
    free(connection);
}

void connection_gone(Connection *connection) {
    stop_serving(connection);
    connection->state = CONNECTION_GONE;
    requests_forget(connection);
    output_free(&connection->output, &connection->server->connections.backlogs);
    free_when_unused(connection);
}

void connection_defer(Connection *connection) {
    clients_add(connection, CLIENTS_READY);
    server_wake(connection->server);
}

void connection_sent(Connection *connection, size_t bytes) {
    Connections *all = &connection->server->connections;
    all->bytes_sent += bytes;
    output_consume(&connection->output, &all->backlogs, bytes);
    clients_remove(connection, CLIENTS_BACKLOGGED);
    if (!output_is_empty(&connection->output))
        clients_add(connection, CLIENTS_BACKLOGGED);
    else if (connection->lagging || connection->input_waits || connection->input_ended)
        connection_defer(connection);
}

static bool output_is_past_limit(const Server *server) {
    return server->connections.backlogs.bytes > (size_t)server->settings.max_output_mib << 20 &&
           clients_count(server, CLIENTS_BACKLOGGED);
}

void connection_flush(Connection *connection) {
    if (connection->state != CONNECTION_OPEN || output_is_empty(&connection->output)) return;
    connection->transport->send(connection);
    if (connection->state != CONNECTION_OPEN || output_is_empty(&connection->output)) return;
    output_count_as_backlog(&connection->output, &connection->server->connections.backlogs);
    clients_add(connection, CLIENTS_BACKLOGGED);
    if (output_is_past_limit(connection->server)) server_wake(connection->server);
}

Ticket *ticket_take(Connection *connection, uint64_t id, bool is_command) {
    // Only commands overlap, as only they are sure to finish in order.
    assert(!connection->tickets || (is_command && connection->tickets_are_commands));
    Ticket *ticket = allocate_zeroed(1, sizeof *ticket);
    *ticket = (Ticket){connection, id};
    connection->tickets++;
    connection->server->connections.tickets++;
    connection->tickets_are_commands = is_command;
    return ticket;
}

static void finish(Ticket *ticket, const Text *result, const Error *error) {
    const Ticket finished = *ticket;
    Connection *connection = finished.connection;
    free(ticket);
    assert(connection->tickets > 0);
    connection->tickets--;
    connection->server->connections.tickets--;
    if (connection->state != CONNECTION_OPEN) {
        free_when_unused(connection);
        return;
    }
    if (result) {
        msgpack_packer *packer = connection_begin_message(connection);
        rpc_pack_reply(packer, finished.id);
        packer->callback(packer->data, result->items, result->count);
        connection_queue_message(connection);
    } else {
        connection_queue_outcome(connection, finished.id, error);
    }
    connection_defer(connection);
}

void ticket_finish(void *ticket, const Error *error) { finish(ticket, NULL, error); }
void ticket_finish_with(Ticket *ticket, const Text *result) { finish(ticket, result, NULL); }

static void close_longest_stalled(Server *server) {
    Connection *connection = clients_first(server, CLIENTS_BACKLOGGED);
    guard_trip(&server->guards, GUARD_MAX_OUTPUT, &connection->peer,
               "closed: unsent output has passed --max-output, and this client has taken none for the longest");
    output_free(&connection->output, &server->connections.backlogs);
    connection_close(connection, NULL);
}

bool connections_work(Server *server, uint64_t deadline) {
    for (uint32_t left = clients_count(server, CLIENTS_READY); left && clients_count(server, CLIENTS_READY); left--) {
        Connection *connection = clients_first(server, CLIENTS_READY);
        clients_remove(connection, CLIENTS_READY);
        requests_resume(connection);
        if (uv_hrtime() >= deadline) break;
    }
    while (output_is_past_limit(server)) {
        close_longest_stalled(server);
        if (uv_hrtime() >= deadline) break;
    }
    return clients_count(server, CLIENTS_READY) || output_is_past_limit(server);
}

// Closing is slow, and a whole crowd may time out together, so each of these two stops at `deadline`.
static void close_late_strangers(Server *server, uint64_t now, uint64_t deadline) {
    Error late;
    error_set(&late, ERROR_LIMIT, NULL, "no token came within %g s", server->settings.client_timeout_s);
    while (clients_count(server, CLIENTS_STRANGERS) && uv_hrtime() < deadline) {
        Connection *oldest = clients_first(server, CLIENTS_STRANGERS);
        if (now < oldest->auth_deadline) break;
        connection_trip_and_close(oldest, GUARD_AUTH_TIMEOUT, &late);
    }
}

static void check_timed_clients(Server *server, uint64_t now, uint64_t deadline) {
    Error late;
    error_set(&late, ERROR_LIMIT, NULL, "a message was still unfinished after %g s", server->settings.client_timeout_s);
    for (uint32_t left = clients_count(server, CLIENTS_TIMED); left && uv_hrtime() < deadline; left--) {
        Connection *connection = clients_first(server, CLIENTS_TIMED);
        clients_remove(connection, CLIENTS_TIMED);
        if (connection->input_waits)
            connection_defer(connection);
        else if (connection->message_deadline && now >= connection->message_deadline)
            connection_trip_and_close(connection, GUARD_MESSAGE_TIMEOUT, &late);
        else if (connection->message_deadline)
            clients_add(connection, CLIENTS_TIMED);
    }
}

bool connections_check_timeouts(Server *server) {
    const uint64_t now = connections_timeout_clock(server);
    close_late_strangers(server, now, uv_hrtime() + 2 * SLICE);
    check_timed_clients(server, now, uv_hrtime() + SLICE);
    return clients_count(server, CLIENTS_STRANGERS) || clients_count(server, CLIENTS_TIMED);
}
