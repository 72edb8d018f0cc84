// One client. Nothing here knows how its bytes come and go.
#pragma once

#include "proto/publisher.h"
#include "proto/rpc.h"
#include "server/serve/output.h"
#include "server/serve/tokens.h"

#include <sys/queue.h>

typedef struct Server Server;
typedef struct Connection Connection;

// None of these calls back into the connection, but for connection_sent and connection_close.
typedef struct {
    void (*send)(Connection *connection); // as much of the output as it can, now or as soon as it can
    void (*set_reading)(Connection *connection, bool reading);
    void (*close)(Connection *connection); // tries the output once more; connection_gone follows, from the loop
} Transport;

// The lists that a connection may be on, each in the order of joining.
typedef enum {
    ROLL_OPEN,
    ROLL_STRANGERS,   // must still authenticate
    ROLL_SUBSCRIBERS, // in the order in which they are next served
    ROLL_READY,       // has work for the next turn of the loop
    ROLL_TIMED,       // waits for a time to come, or has a message to finish in time
    ROLL_BACKLOGGED,  // by when it last took any of its output
    ROLL_COUNT
} RollName;

typedef struct {
    TAILQ_HEAD(, Connection) members;
    uint32_t count;
} Roll;

typedef enum { CONNECTION_OPEN, CONNECTION_CLOSING, CONNECTION_GONE } ConnectionState;

struct Connection {
    Server *server;
    const Transport *transport;
    void *link; // the transport's own
    ConnectionState state;
    uint8_t rolls; // a bit for each RollName
    bool reading, input_ended;
    bool lagging; // is sent nothing until it has drained
    Subscriber subscriber;
    size_t snapshot_bytes; // of its last one
    Output output;
    TAILQ_ENTRY(Connection) places[ROLL_COUNT];

    Access access;
    Peer peer;
    char *offered_token; // came with the transport's handshake, and has yet to be tried
    Text input;          // received, and from `input_start` on not yet handled
    uint32_t input_start;
    bool input_waits; // it starts with a request that cannot be handled yet, rather than with part of one
    Scanner scanner;
    uint32_t tickets; // requests that are taken and not yet answered
    bool tickets_are_commands;
    uint64_t opened, message_began;
    uint64_t paid_until; // each request moves this on, and it may run only so far ahead of the clock
};

// What all connections share.
typedef struct {
    Roll rolls[ROLL_COUNT];
    Backlogs backlogs;
    size_t input_bytes;
    uint64_t accepted, requests, bytes_received, bytes_sent;
    // For the request in hand.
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
void connection_receive(Connection *connection, const char *bytes, size_t length);
void connection_end_input(Connection *connection); // what it has asked for is still answered
void connection_flush(Connection *connection);     // also when the transport can take more
void connection_sent(Connection *connection, size_t bytes);
void connection_gone(Connection *connection); // the transport forgets the connection

// `why`, unless NULL, is sent as the notification `closing`. The connection stays good until the loop next turns.
void connection_close(Connection *connection, const Error *why);
void connection_trip_and_close(Connection *connection, Guard guard, const Error *why);

// Pack one message with the first, then queue it with the second.
msgpack_packer *connection_begin_message(Connection *connection);
void connection_queue_message(Connection *connection);

void connection_set_access(Connection *connection, Access access);
void connection_defer(Connection *connection); // serves it in the next turn of the loop

// A request whose reply comes later. It keeps its connection's memory until it is finished.
typedef struct {
    Connection *connection;
    uint64_t id;
} Ticket;

Ticket *ticket_take(Connection *connection, uint64_t id, bool is_command);
void ticket_finish(void *ticket, const Error *error); // a StoreDone; the result of success is `true`

// Serves connections that are ready until `deadline`. True if some are left.
bool connections_work(Server *server, uint64_t deadline);

// Closes those that have run out of time, and wakes those that have waited. True while any need another look.
bool connections_sweep(Server *server);

static inline bool connection_is_on(const Connection *connection, RollName roll) {
    return connection->rolls >> roll & 1;
}
void roll_join(Connection *connection, RollName roll); // at the end, unless it is on it already
void roll_leave(Connection *connection, RollName roll);
Connection *roll_first(const Server *server, RollName roll);
uint32_t roll_count(const Server *server, RollName roll);
