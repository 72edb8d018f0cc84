// Zones decide which cells take turns. A sealed zone is a set of indoor cells that are open to each other and to
// nothing else; it sleeps while it is uniform. Every other cell is exposed, and always awake.
// All of this follows from the geometry and the gas, so none of it is saved.
#pragma once

#include "common/world/cells.h"
#include "common/world/changes.h"

typedef struct {
    AtmosphereId *cells; // in an order in which their turns can be taken; NULL in an unused zone
    uint32_t count;
    uint32_t witness;        // where the last search for a difference ended, and the next begins
    uint64_t marked_at_read; // Changes.read_count plus one, when it last marked its blocks and rooms
    IdList watchers;         // idle things that are woken when it wakes or is dissolved
    uint8_t traits;          // of its atmospheres together
    bool awake, flagged;     // flagged: a cell may carry a state flag, which its next tick clears
} Zone;

// Whether every reader of changes still has all of its blocks and rooms listed.
static inline bool zone_is_marked(const Zone *zone, const Changes *changes) {
    return zone->marked_at_read == changes->read_count + 1;
}

#define ZONE_EXPOSED 0x80000000U // in Zones.of_cell, beside the cell's slot in the list of its group

typedef struct {
    LIST(Zone) sealed;
    IdList unused, awake;
    IdList exposed[GROUP_COUNT];
    uint32_t exposed_count;
    uint32_t *of_cell; // by AtmosphereId; NO_ID while it waits in `stale`
    IdList stale;      // cells whose links and zone are to be worked out again
    IdList scratch;
} Zones;

void zones_invalidate(World *world, AtmosphereId cell);  // its surroundings changed
void zones_invalidate_place(World *world, Place place);  // does nothing for NO_ID, or for a cell with no atmosphere
void zones_invalidate_around(World *world, Place place); // it and its six neighbours
void zones_add_exposed(World *world, AtmosphereId cell);
void zones_forget(World *world, AtmosphereId cell);
void zones_update(World *world);
void zones_rebuild(World *world); // once, when every cell is in place
void zones_free(Zones *zones);

Zone *sleeping_zone_of(Zones *zones, AtmosphereId id); // NULL for any other atmosphere

void cell_touch(World *world, AtmosphereId cell);

// Call after changing a cell's contents from outside the mixing phase.
void cell_changed(World *world, AtmosphereId cell);
void place_mark(World *world, Place place); // only tells the readers of changes
