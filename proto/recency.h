// A linked list of ids, ordered by the `seq` of their last change. To find what changed after some frame, walk it from
// the newest and stop at that frame's `seq`.
#pragma once

#include "common/base/id_map.h"
#include "common/base/memory.h"

typedef struct {
    uint64_t seq; // 0 if it was never touched
    uint32_t older, newer;
} RecencyLink;

// All zeros is empty.
typedef struct {
    LIST(RecencyLink) links;
    uint32_t newest;
} Recency;

void recency_touch(Recency *recency, uint32_t id, uint64_t seq); // `seq` is above 0, and never falls

// Runs its body for each id touched after `since`, newest first.
#define FOR_EACH_SINCE(id, recency, since)                                                                             \
    for (uint32_t id = (recency)->links.count ? (recency)->newest : NO_ID;                                             \
         id != NO_ID && (recency)->links.items[id].seq > (since); id = (recency)->links.items[id].older)
