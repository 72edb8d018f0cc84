// Which members of the pool are idle, and how a change wakes them.
//
// ThingAtmosphereTick passes over a member whose bit is set. An idle thing registers as a watcher of the sleeping zones
// and resting networks that it reads, and the next change to one of those clears its bit. No result depends on which
// things are idle, so none of this is saved. things/idling.h decides when a thing may become idle.
#pragma once

#include "common/base/bits.h"
#include "common/world/thing.h"

enum { POOL_SLOTS_PER_WORD = 64, WATCHED_ENDS = 2 };

static inline uint64_t *idle_word(const Things *things, uint32_t pool_slot) {
    return &things->idle.items[pool_slot / POOL_SLOTS_PER_WORD];
}

static inline uint64_t idle_bit(uint32_t pool_slot) { return 1ULL << pool_slot % POOL_SLOTS_PER_WORD; }

static inline void idle_pool_slot(Things *things, uint32_t pool_slot) {
    assert(pool_slot / POOL_SLOTS_PER_WORD < things->idle.count);
    *idle_word(things, pool_slot) |= idle_bit(pool_slot);
}

// Does nothing for NO_ID.
static inline void wake_pool_slot(Things *things, uint32_t pool_slot) {
    if (pool_slot / POOL_SLOTS_PER_WORD < things->idle.count) *idle_word(things, pool_slot) &= ~idle_bit(pool_slot);
}

// The first slot from `pool_slot` on that is not idle. It may be past the last member.
static inline uint32_t next_busy_slot(const Things *things, uint32_t pool_slot) {
    return next_clear_bit(things->idle.items, things->idle.count, pool_slot);
}

// Registers a thing in `watchers`, which belongs to the first or the second of the ends that it reads.
void watch_end(Thing *thing, unsigned end, IdList *watchers);

// Wakes every thing in the list, and empties it.
void wake_watchers(Things *things, IdList *watchers);
