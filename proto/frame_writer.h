// Puts one `snapshot` or `delta` notification together from pieces that are already packed.
#pragma once

#include "proto/published_entries.h"
#include "proto/publisher.h"

typedef struct {
    uint64_t seq, base, tick; // `base` is 0 in a snapshot
    bool more, has_pace, has_index;
    uint32_t hash;
    const Moment *moment;
    const PackedEntries *entries; // may be NULL, as may `blocks` and `marks`
    const Text *blocks, *marks;
    const Notice *notices;
    uint32_t notice_count;
} FrameContents;

Frame *frame_write(const FrameContents *contents);
