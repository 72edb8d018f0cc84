// Which rooms, networks, rockets and things the publisher must read again. The world does not mark a sensor as changed
// when only its readings change, so each sensor is registered here as a watcher of the block or network that it reads.
// Sensors in resting places then cost nothing.
#pragma once

#include "common/things/target.h"

enum { PUBLISHED_KINDS = TARGET_THING + 1 };

typedef struct {
    ThingRef thing;
    uint32_t next;
} Watcher;

// All zeros is empty.
typedef struct {
    IdList queues[PUBLISHED_KINDS];
    LIST(bool) is_queued[PUBLISHED_KINDS];
    IdMap first_watcher; // by what is watched
    LIST(Watcher) watchers;
    IdList unused_watchers;
    bool watches_cells;
    uint64_t planet_changes; // Sky.planet_changes, as last seen
} StaleTargets;

void stale_add(StaleTargets *stale, TargetKind kind, uint32_t index);
void stale_add_all(StaleTargets *stale, const World *world);
uint32_t stale_count(const StaleTargets *stale);
bool stale_take(StaleTargets *stale, Target *target); // false when there is none

void stale_watch_readings(StaleTargets *stale, const World *world, const Thing *thing); // once for each thing
void stale_take_changes(StaleTargets *stale, World *world, IdList changed_gas);
void stale_free(StaleTargets *stale);
