// What lets the rules of heat and damage pass over all that is at rest.
//
// Each rule walks a numbered set, such as the networks, in order. A member on which it did nothing may go to sleep,
// once it watches every site whose change could give it work: a sealed zone, a block or the planet. A change wakes the
// watchers at once, so one that comes later in the same walk has its turn just as if it had never slept.
// No result depends on who sleeps, so none of this is saved.
#pragma once

#include "common/base/bits.h"
#include "common/world/grid.h"

typedef struct World World;

typedef enum {
    SLEEPERS_WALLS,          // by zone
    SLEEPERS_NETWORK_HEAT,   // by network
    SLEEPERS_NETWORK_DAMAGE, // by network
    SLEEPERS_VESSEL_HEAT,    // by slot of the pool
    SLEEPERS_WASTE_HEAT,     // by slot of the pool
    SLEEPERS_TANK_DAMAGE,    // by slot of the pool
    SLEEPER_SET_COUNT
} SleeperSet;

typedef struct {
    SleeperSet set;
    uint32_t number;
} Sleeper;

// A block is its block_key, which leaves the top bit free.
typedef uint64_t WatchedSite;
#define SITE_PLANET UINT64_MAX
static inline WatchedSite site_of_zone(uint32_t number) { return 1ULL << 63 | number; }

typedef struct {
    Sleeper sleeper;
    uint32_t next; // at the same site
} SiteWatch;

typedef struct {
    LIST(uint64_t) asleep[SLEEPER_SET_COUNT]; // a bit for each member; those past the end are awake
    LIST(SiteWatch) watches;
    IdList unused_watches;
    IdMap first_watch; // by site
    IdMap watching;    // the pairs of site and sleeper that have a watch
    bool are_disabled; // for tests: nothing sleeps
} Sleepers;

static inline void sleeper_wake(Sleepers *sleepers, SleeperSet set, uint32_t number) {
    if (number / 64 < sleepers->asleep[set].count) sleepers->asleep[set].items[number / 64] &= ~(1ULL << number % 64);
}

static inline bool sleeper_is_awake(const Sleepers *sleepers, SleeperSet set, uint32_t number) {
    return number / 64 >= sleepers->asleep[set].count || !(sleepers->asleep[set].items[number / 64] >> number % 64 & 1);
}

// Does nothing for NO_ID.
static inline void sleepers_wake_pool_slot(Sleepers *sleepers, uint32_t slot) {
    sleeper_wake(sleepers, SLEEPERS_VESSEL_HEAT, slot);
    sleeper_wake(sleepers, SLEEPERS_WASTE_HEAT, slot);
    sleeper_wake(sleepers, SLEEPERS_TANK_DAMAGE, slot);
}

static inline void sleepers_wake_network(Sleepers *sleepers, uint32_t pipe) {
    sleeper_wake(sleepers, SLEEPERS_NETWORK_HEAT, pipe);
    sleeper_wake(sleepers, SLEEPERS_NETWORK_DAMAGE, pipe);
}

// The first member from `number` on that is awake. It may be past the last one.
static inline uint32_t sleepers_next_awake(const Sleepers *sleepers, SleeperSet set, uint32_t number) {
    return next_clear_bit(sleepers->asleep[set].items, sleepers->asleep[set].count, number);
}

#define FOR_EACH_AWAKE(number, sleepers, set, count)                                                                   \
    for (uint32_t number = sleepers_next_awake(sleepers, set, 0); number < (count);                                    \
         number = sleepers_next_awake(sleepers, set, number + 1))

void sleepers_wake_site(Sleepers *sleepers, WatchedSite site);
void sleepers_wake_set(Sleepers *sleepers, SleeperSet set);

// Whether what a place reads as can change only by waking its watchers. `place` may be NO_ID.
bool place_can_be_watched(const World *world, Place place);
void sleeper_watch_cell(World *world, Sleeper sleeper, Place place, Coord at);
void sleeper_sleep(Sleepers *sleepers, Sleeper sleeper);

// Sleeps, if it can, until this one place changes.
void sleeper_sleep_beside(World *world, Sleeper sleeper, Place place);

// Watches outlive the things that set them. Once they are out of proportion to the world, this starts afresh.
void sleepers_prune(World *world);

void sleepers_clear(Sleepers *sleepers); // wakes them all, and frees all memory
