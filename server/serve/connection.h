// One client, whether its bytes come by TCP or by WebSocket.
#pragma once

#include "proto/publisher.h"
#include "proto/rpc.h"
#include "server/serve/output.h"
#include "server/serve/scheduler.h"
#include "server/serve/tokens.h"

#include <sys/queue.h>

// Of the functions below, these may call only connection_sent and connection_close.
typedef struct {
    void (*send)(Connection *connection); // as much of the output as it can, now or as soon as it can
    void (*set_reading)(Connection *connection, bool reading);
    void (*close)(Connection *connection); // tries the output once more; connection_gone follows, from the loop
} Transport;

// The lists that a connection may be on, each in the order of joining.
typedef enum {
    CLIENTS_OPEN,
    CLIENTS_STRANGERS,   // must still authenticate
    CLIENTS_SUBSCRIBERS, // in the order in which they are next served
    CLIENTS_READY,       // has work for the next iteration of the loop
    CLIENTS_TIMED,       // waits for a time to come, or has a message to finish in time
    CLIENTS_BACKLOGGED,  // by when it last took any of its output
    CLIENT_LIST_COUNT
} ClientList;

typedef struct {
    TAILQ_HEAD(, Connection) members;
    uint32_t count;
} ClientQueue;

typedef enum { CONNECTION_OPEN, CONNECTION_CLOSING, CONNECTION_GONE } ConnectionState;

struct Connection {
    Server *server;
    const Transport *transport;
    void *link; // the transport's own
    ConnectionState state;
    uint8_t list_bits; // a bit for each ClientList that it is on
    bool reading, input_ended;
    bool lagging; // is sent nothing until it has drained
    Subscriber subscriber;
    uint64_t next_deed;    // the number in the Feed of the first that it has not been sent; 0 if it wants none
    size_t snapshot_bytes; // of its last one
    Output output;
    TAILQ_ENTRY(Connection) links[CLIENT_LIST_COUNT];

    User *user;    // NULL for a stranger
    Access access; // the user's, or ACCESS_ANYONE
    Peer peer;
    char *offered_token; // came with the transport's handshake, and has yet to be tried
    Text input;          // received, and from `input_start` on not yet handled
    uint32_t input_start;
    bool input_waits; // it starts with a request that cannot be handled yet, rather than with part of one
    Scanner scanner;
    uint32_t tickets; // requests that are taken and not yet answered
    bool tickets_are_commands;
    uint64_t auth_deadline, message_deadline; // of connections_timeout_clock; the second is 0 between messages
    Share *share;                             // what its requests are charged to
    Share own_share;                          // used unless it is a named user's
    QueuedRequest queued;
};

// What all connections share.
typedef struct {
    ClientQueue lists[CLIENT_LIST_COUNT];
    Backlogs backlogs;
    size_t input_bytes;
    uint32_t tickets; // of all connections
    uint64_t timeout_clock, timeout_clock_read_at;
    uint64_t accepted, requests, bytes_received, bytes_sent;
    // Scratch space for the request that is being handled.
    msgpack_zone zone;
    Arena arena;
    msgpack_sbuffer message;
    msgpack_packer packer;
} Connections;

void connections_init(Connections *connections);
void connections_free(Connections *connections);

// For transports. A new connection is reading. It is closed at once if the server is full.
Connection *connection_create(Server *server, const Transport *transport, void *link, const Peer *peer);
void connection_admit(Connection *connection);
void connection_flush(Connection *connection); // also when the transport can take more
void connection_sent(Connection *connection, size_t bytes);
void connection_gone(Connection *connection); // the transport forgets the connection

// `why`, unless NULL, is sent as the notification `closing`. Its memory lasts until the loop next iterates.
void connection_close(Connection *connection, const Error *why);
void connection_trip_and_close(Connection *connection, Guard guard, const Error *why);

// Pack one message with the first, then queue it with the second.
msgpack_packer *connection_begin_message(Connection *connection);
void connection_queue_message(Connection *connection);

void connection_queue_outcome(Connection *connection, uint64_t id, const Error *error); // `true` if `error` is NULL

// `user` is NULL for a stranger. The connection must have no ticket, and no request in the scheduler's queue.
void connection_set_user(Connection *connection, User *user);
void connection_defer(Connection *connection); // serves it in the next iteration of the loop

// A request whose reply comes later. It keeps its connection's memory until it is finished.
typedef struct {
    Connection *connection;
    uint64_t id;
} Ticket;

Ticket *ticket_take(Connection *connection, uint64_t id, bool is_command);
void ticket_finish(void *ticket, const Error *error); // a StoreDone; the result of success is `true`

// The same, with a result that is already packed.
void ticket_finish_with(Ticket *ticket, const Text *result);

// Serves connections that are ready until `deadline`. True if some are left.
bool connections_work(Server *server, uint64_t deadline);

// The clock for clients' deadlines. It stands still while the server is stopped or stalled, since what a client sends
// meanwhile is not read. To keep time it must be read several times in every 100 ms.
uint64_t connections_timeout_clock(Server *server);
uint64_t connections_new_deadline(Server *server); // --client-timeout from now

// Closes those that have run out of time, and resumes those that have waited. True while any must be checked again.
bool connections_check_timeouts(Server *server);

static inline bool connection_is_on(const Connection *connection, ClientList list) {
    return connection->list_bits >> list & 1;
}
void clients_add(Connection *connection, ClientList list); // at the end, unless it is on it already
void clients_remove(Connection *connection, ClientList list);
Connection *clients_first(const Server *server, ClientList list);
uint32_t clients_count(const Server *server, ClientList list);
