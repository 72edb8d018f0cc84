// The latest accepted commands, for subscribers who ask for them. Each is packed once, and those that a subscriber has
// yet to hear of go out as one notification, in the same write as its delta.
#pragma once

#include "common/base/text.h"
#include "proto/frame.h"
#include "server/storage/deeds.h"

// Deeds are numbered from 1. All zeros is empty.
typedef struct {
    uint32_t followers;
    uint64_t dropped; // how many deeds came before the first that is kept
    Text packed;
    IdList starts; // in `packed`, one for each deed that is kept
    // The last notification that was made. Subscribers who are served in a row mostly want the same one.
    Frame *cached;
    uint64_t cached_from;
} Feed;

void feed_add(Feed *feed, const Deed *deed); // does nothing without followers
void feed_free(Feed *feed);

static inline uint64_t feed_next_number(const Feed *feed) { return feed->dropped + feed->starts.count + 1; }

// The notification of the deeds from number `from` on, or NULL if there are none. Retain it to keep it.
Frame *feed_since(Feed *feed, uint64_t from);
