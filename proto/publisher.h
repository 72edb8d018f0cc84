// Snapshots and deltas of one world, as docs/protocol.md describes them.
//
// The server says when the world has moved on, then asks what each subscriber is due. A frame is built when the
// first subscriber asks for it, and all who want the same cells and hold the same frame share its bytes.
// Nothing is read from the world, or kept, for what nobody has asked for.
#pragma once

#include "common/world/world.h"
#include "proto/frame.h"
#include "proto/subscription.h"

// Part of a connection. It may be moved. All zeros is not subscribed.
typedef struct {
    struct Stream *stream; // shared by all who want the same cells
    uint64_t seq;          // of the last frame that it was given; 0 while it waits for a snapshot
    uint64_t due_tick;
    uint32_t every;
    uint64_t seen_notice_id;
} Subscriber;

typedef struct {
    uint64_t time_us; // since 1970: observers measure their delay from it
    uint64_t stream;  // the identity of the world and its timeline
    double rate_hz;
    bool paused;
    bool for_everyone; // a delta is due whatever `every` says: while paused, after a command and each second
} Moment;

typedef struct {
    Frame *const *frames; // borrowed until the next call to the publisher: retain those that you queue
    uint32_t count;       // a delta is one frame, and a snapshot one or more
    size_t bytes;         // of them all
    bool is_snapshot;
} Delivery;

typedef struct Publisher Publisher;

Publisher *publisher_create(World *world);
Publisher *publisher_create_after(const Publisher *old, World *world); // its `seq` goes on from the old one's
void publisher_destroy(Publisher *publisher); // after every subscriber has left; retained frames stay good

void publisher_subscribe(Publisher *publisher, Subscriber *subscriber, const Subscription *subscription); // replaces
void publisher_unsubscribe(Publisher *publisher, Subscriber *subscriber); // does nothing if it is not subscribed
Subscription subscription_of(const Subscriber *subscriber);               // which is subscribed

// For a client that fell behind and has now drained: its next delivery is a snapshot.
static inline void subscriber_start_again(Subscriber *subscriber) { subscriber->seq = 0; }

// Call once at the start, after each tick, after each command or batch of them (paused or not), when pause or
// rate change, and each second while paused. It costs next to nothing.
void publisher_advance(Publisher *publisher, Moment moment);

// What `subscriber` is due, which then counts as sent; false for nothing. Ask after subscribing and after each
// advance. One that is not asked for a while loses nothing: its next delta covers the gap.
bool publisher_deliver(Publisher *publisher, Subscriber *subscriber, Delivery *delivery);

// A large snapshot or delta is prepared a millisecond or so at a time, and until then publisher_deliver gives its
// subscribers nothing. While the publisher is preparing, call publisher_prepare once in each pass of the loop.
// When that returns true a frame has become ready: ask again for those who got nothing.
bool publisher_is_preparing(const Publisher *publisher);
bool publisher_prepare(Publisher *publisher);

// A tick is best held back meanwhile: it would undo the work, and its delta would have to cover both ticks.
bool publisher_is_preparing_delta(const Publisher *publisher);
