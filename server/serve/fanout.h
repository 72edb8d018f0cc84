// Sending frames to subscribers: one write for each, in a pass that is spread across iterations of the loop.
#pragma once

#include "server/serve/connection.h"
#include "server/serve/feed.h"

typedef struct {
    Publisher *publisher;
    Feed feed;
    uint32_t pass_left;      // subscribers that the present pass has yet to serve
    uint32_t tick_pass_left; // those of them that have not been served since the last tick
    uint64_t published;      // when the last pass began
    uint64_t snapshots, deltas, resyncs;
    uint64_t pass_span; // the time that encoding and sending have taken in all
} Fanout;

void fanout_start(Server *server);
void fanout_stop(Server *server);
void fanout_take_world(Server *server); // after a rewind: every subscriber is due a snapshot

// The snapshot follows when the connection is next served.
void fanout_subscribe(Connection *connection, const Subscription *subscription);
void fanout_unsubscribe(Connection *connection);

// The world has moved on. `for_everyone` makes a delta due whatever a subscription's `every` says. It only queues:
// nothing is written, and no connection closes, before it returns.
void fanout_publish(Server *server, bool for_everyone);

// Queues what the connection is due, if it subscribes. True if that was a snapshot.
bool fanout_serve(Connection *connection);

bool fanout_has_work(const Server *server);

// Goes on with the pass until `deadline`. True if work is left.
bool fanout_work(Server *server, uint64_t deadline);
