// A pass visits each subscriber once, queues the frames that it is due, and writes them. CLIENTS_SUBSCRIBERS is kept
// in the order of serving, so a pass is only a count of how many are still to be taken from its front. A subscriber
// whose unsent deltas pile up is marked as lagging: it gets nothing until it has read them, and then a new snapshot.
#include "server/serve/fanout.h"

#include "server/serve/server.h"

#include <sys/time.h>

enum {
    MAX_QUEUED_DELTA_BYTES = 256 << 10,
    // Up to this many are served at once, without a pass, so they get a frame for every tick and batch of commands.
    FEW_SUBSCRIBERS = 16,
    SUBSCRIBERS_BETWEEN_CLOCKS = 8, // the deadline is checked this often, while writes are small
    SMALL_WRITE_BYTES = 8 << 10,
};

static void advance(Server *server, bool for_everyone) {
    struct timeval now;
    gettimeofday(&now, NULL);
    publisher_advance(server->fanout.publisher,
                      (Moment){.time_us = (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_usec,
                               .rate_hz = server->ticker.rate_hz,
                               .stream = server->stream,
                               .paused = server->ticker.paused,
                               .for_everyone = for_everyone});
}

void fanout_start(Server *server) {
    server->fanout.publisher = publisher_create(server->world);
    advance(server, false);
}

void fanout_stop(Server *server) {
    while (clients_count(server, CLIENTS_SUBSCRIBERS)) fanout_unsubscribe(clients_first(server, CLIENTS_SUBSCRIBERS));
    publisher_destroy(server->fanout.publisher);
    server->fanout.publisher = NULL;
    feed_free(&server->fanout.feed);
}

// One that follows already keeps its place, so that a viewer which pans misses nothing.
static void follow_commands(Connection *connection, bool follows) {
    Feed *feed = &connection->server->fanout.feed;
    if (follows == (connection->next_deed != 0)) return;
    feed->followers = follows ? feed->followers + 1 : feed->followers - 1;
    connection->next_deed = follows ? feed_next_number(feed) : 0;
}

void fanout_subscribe(Connection *connection, const Subscription *subscription) {
    publisher_subscribe(connection->server->fanout.publisher, &connection->subscriber, subscription);
    clients_add(connection, CLIENTS_SUBSCRIBERS);
    follow_commands(connection, subscription->commands);
    // Subscribing over and over without reading must not pile up snapshots.
    connection->lagging = connection->output.bytes[OUTPUT_SNAPSHOT] || connection->output.bytes[OUTPUT_DELTA];
}

void fanout_take_world(Server *server) {
    Publisher *old = server->fanout.publisher;
    server->fanout.publisher = publisher_create_after(old, server->world);
    Connection *connection;
    TAILQ_FOREACH (connection, &server->connections.lists[CLIENTS_SUBSCRIBERS].members, links[CLIENTS_SUBSCRIBERS]) {
        Subscription subscription = subscription_of(&connection->subscriber);
        subscription.commands = connection->next_deed != 0;
        publisher_unsubscribe(old, &connection->subscriber);
        fanout_subscribe(connection, &subscription);
    }
    publisher_destroy(old);
    fanout_publish(server, true);
}

void fanout_unsubscribe(Connection *connection) {
    if (!connection_is_on(connection, CLIENTS_SUBSCRIBERS)) return;
    publisher_unsubscribe(connection->server->fanout.publisher, &connection->subscriber);
    clients_remove(connection, CLIENTS_SUBSCRIBERS);
    follow_commands(connection, false);
    connection->lagging = false;
}

static bool keeps_up(Connection *connection) {
    const size_t *queued = connection->output.bytes;
    if (connection->lagging) {
        if (queued[OUTPUT_SNAPSHOT] || queued[OUTPUT_DELTA]) return false;
        connection->lagging = false;
        subscriber_start_again(&connection->subscriber);
    }
    if (queued[OUTPUT_DELTA] <= MAX_QUEUED_DELTA_BYTES || queued[OUTPUT_DELTA] <= connection->snapshot_bytes)
        return true;
    // Deltas that have yet to be offered to the transport say nothing about the client.
    if (!connection_is_on(connection, CLIENTS_BACKLOGGED)) return false;
    connection->lagging = true;
    connection->server->fanout.resyncs++;
    guard_trip(&connection->server->guards, GUARD_SLOW_CLIENT, &connection->peer,
               "fell behind: it is sent nothing until it has drained, and then a new snapshot");
    return false;
}

static void queue_commands(Connection *connection) {
    Feed *feed = &connection->server->fanout.feed;
    Frame *frame = connection->next_deed ? feed_since(feed, connection->next_deed) : NULL;
    if (!frame) return;
    output_push(&connection->output, frame_retain(frame), OUTPUT_DELTA);
    connection->next_deed = feed_next_number(feed);
}

bool fanout_serve(Connection *connection) {
    Fanout *fanout = &connection->server->fanout;
    Delivery delivery;
    if (!connection_is_on(connection, CLIENTS_SUBSCRIBERS) || !keeps_up(connection) ||
        !publisher_deliver(fanout->publisher, &connection->subscriber, &delivery))
        return false;
    const OutputKind kind = delivery.is_snapshot ? OUTPUT_SNAPSHOT : OUTPUT_DELTA;
    for (uint32_t i = 0; i < delivery.count; i++)
        output_push(&connection->output, frame_retain(delivery.frames[i]), kind);
    queue_commands(connection);
    if (delivery.is_snapshot) {
        connection->snapshot_bytes = delivery.bytes;
        fanout->snapshots++;
    } else {
        fanout->deltas++;
    }
    return delivery.is_snapshot;
}

static void begin_pass(Server *server) {
    server->fanout.pass_left = clients_count(server, CLIENTS_SUBSCRIBERS);
    if (server->fanout.tick_pass_left > server->fanout.pass_left)
        server->fanout.tick_pass_left = server->fanout.pass_left;
    if (server->fanout.pass_left) server_wake(server);
}

void fanout_publish(Server *server, bool for_everyone) {
    Fanout *fanout = &server->fanout;
    advance(server, for_everyone);
    fanout->published = uv_hrtime();
    if (clients_count(server, CLIENTS_SUBSCRIBERS) > FEW_SUBSCRIBERS) {
        begin_pass(server);
        return;
    }
    Connection *connection;
    TAILQ_FOREACH (connection, &server->connections.lists[CLIENTS_SUBSCRIBERS].members, links[CLIENTS_SUBSCRIBERS]) {
        fanout_serve(connection);
        if (!output_is_empty(&connection->output)) connection_defer(connection);
    }
    if (publisher_is_preparing(fanout->publisher)) server_wake(server);
    if (clients_count(server, CLIENTS_SUBSCRIBERS)) fanout->pass_span += uv_hrtime() - fanout->published;
}

// A subscriber that has been served goes to the back, so a pass that a new tick overtakes still reaches everyone.
// One whose delta is being prepared keeps its place, or an overloaded server could pass it over for ever.
// True if it had much to send.
static bool serve_next(Server *server) {
    Connection *connection = clients_first(server, CLIENTS_SUBSCRIBERS);
    const bool much = fanout_serve(connection) || connection->output.bytes[OUTPUT_DELTA] > SMALL_WRITE_BYTES;
    if (!publisher_is_preparing_delta(server->fanout.publisher)) {
        clients_remove(connection, CLIENTS_SUBSCRIBERS);
        clients_add(connection, CLIENTS_SUBSCRIBERS);
    }
    connection_flush(connection);
    return much;
}

bool fanout_has_work(const Server *server) {
    const Fanout *fanout = &server->fanout;
    return fanout->publisher && (fanout->pass_left || publisher_is_preparing(fanout->publisher));
}

bool fanout_work(Server *server, uint64_t deadline) {
    Fanout *fanout = &server->fanout;
    if (!fanout->publisher) return false;
    const uint64_t began = uv_hrtime();
    // Before the pass, so that a delta which has become ready is built before another tick can run.
    const bool was_delta = publisher_is_preparing_delta(fanout->publisher);
    if (publisher_prepare(fanout->publisher)) {
        begin_pass(server);
        if (was_delta && !publisher_is_preparing_delta(fanout->publisher)) fanout->tick_pass_left = fanout->pass_left;
    }
    while (fanout->pass_left && !publisher_is_preparing_delta(fanout->publisher)) {
        if (!clients_count(server, CLIENTS_SUBSCRIBERS)) {
            fanout->pass_left = 0;
            fanout->tick_pass_left = 0;
            break;
        }
        const bool was_slow = serve_next(server);
        if (fanout->tick_pass_left) fanout->tick_pass_left--;
        fanout->pass_left--;
        if ((fanout->pass_left % SUBSCRIBERS_BETWEEN_CLOCKS == 0 || was_slow) && uv_hrtime() >= deadline) break;
    }
    fanout->pass_span += uv_hrtime() - began;
    return fanout_has_work(server);
}
