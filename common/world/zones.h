// Zones decide which cells take turns. A sealed zone is a set of indoor cells that are open to each other and to
// nothing else. Every other cell is exposed, and always awake.
//
// A sealed zone sleeps while no rule has work in it: it is uniform, so its turns would change nothing, and step 4 left
// it as it was. Any change to one of its cells wakes it, and with it the idle things and the ice that watch it.
//
// A change of geometry marks the cells beside it as stale. Step 2 works their zones out again: see gathering.c.
// All of this follows from the geometry and the gas, so none of it is saved but a zone's waiting heat.
#pragma once

#include "common/world/cells.h"
#include "common/world/changes.h"

typedef struct {
    AtmosphereId *cells; // in an order in which their turns can be taken; NULL in an unused zone
    uint32_t count, capacity;
    uint32_t ordered_count; // those past it have joined a large zone, and are put in order before its next turns
    uint32_t *plane_starts; // see turn_order.h; NULL until a hall needs them
    uint32_t plane_count;
    uint32_t witness;        // where the last search for a difference ended, and the next begins
    uint64_t marked_at_read; // Changes.read_count plus one, when it last marked its blocks and rooms
    IdList landmarks;        // a place in each of its blocks and rooms; empty once it has lost a link
    IdList watchers;         // idle things that are woken when it wakes or is dissolved
    IdList sleeping_ice;     // the same for the places of ice that could not melt
    double waiting_heat_j;   // see waiting_heat.h
    AtmosphereId anchor;     // its cell with the least coordinates, which is the same one after a restore
    uint8_t traits;          // at least those of its atmospheres together, and exactly so for ATMOSPHERE_BURNING
    uint8_t work;            // see mixing/work.h
    bool work_is_known;      // no cell has changed since `work` was found
    bool awake;              // it is in Zones.awake
    bool is_still;           // it was uniform in the last step 3, and has not changed since; true while it sleeps
    bool flagged;            // a cell may carry a state flag, which its next tick clears
    bool is_stale;           // one of its cells is
    bool spans_rooms;
    bool is_listed_as_warmed;
    bool windows_are_known, has_window; // these three are kept by thermo/cell_heat.c
    uint32_t sunlit_count;
} Zone;

// Whether every reader of changes still has all of its blocks and rooms listed.
static inline bool zone_is_marked(const Zone *zone, const Changes *changes) {
    return zone->marked_at_read == changes->read_count + 1;
}

#define ZONE_EXPOSED 0x80000000U // in Zones.of_cell, beside the cell's slot in the list of its group
#define ZONE_REACHED (ZONE_EXPOSED - 1)
#define ZONE_REACHED_FROM_OTHER_END (ZONE_EXPOSED - 2)

// Two cells of a large zone that were open to each other until this tick.
typedef struct {
    AtmosphereId ends[2];
} ZoneCut;

typedef struct {
    AtmosphereId anchor;
    double energy_j;
} RestoredHeat;

typedef struct {
    LIST(Zone) sealed;
    IdList unused, awake;
    IdList warmed;                    // those that may have waiting heat
    LIST(RestoredHeat) restored_heat; // waiting heat that has been read, until zones_rebuild
    IdList exposed[GROUP_COUNT];
    uint32_t exposed_count;
    uint32_t *of_cell; // by AtmosphereId; NO_ID while it waits in `stale`
    IdList stale;      // cells whose links and zone are to be worked out again
    IdList scratch;
    LIST(ZoneCut) cuts;
    bool never_patches;    // for tests: large zones are gathered again, like small ones
    IdList job_starts;     // slots of `awake`, for step 3
    uint64_t regatherings; // rises whenever zones are worked out again
    IdList sunlit;         // the zones with a sunlit cell, as of sunlit_version
    uint64_t sunlit_version;
} Zones;

void zones_invalidate(World *world, AtmosphereId cell);  // its surroundings changed
void zones_invalidate_place(World *world, Place place);  // does nothing for NO_ID, or for a cell with no atmosphere
void zones_invalidate_around(World *world, Place place); // it and its six neighbours
void zones_add_exposed(World *world, AtmosphereId cell);
void zones_tell_alarms(World *world, AtmosphereId cell); // that it has joined a zone, or the exposed cells
void zones_forget(World *world, AtmosphereId cell);
void zone_add_landmarks(const World *world, Zone *zone, const AtmosphereId *cells, uint32_t count); // of its own
void zone_dissolve(World *world, uint32_t number); // its cells wait in `stale`
void zones_free(Zones *zones);

static inline uint32_t zone_number(const Zones *zones, const Zone *zone) {
    return (uint32_t)(zone - zones->sealed.items);
}

// NULL for any other atmosphere.
static inline Zone *sealed_zone_of(const Zones *zones, AtmosphereId id) {
    return zones->of_cell[id] < zones->sealed.count ? &zones->sealed.items[zones->of_cell[id]] : NULL;
}

// For code that has changed the cells of a whole zone.
void zone_wake(World *world, Zone *zone);
void zone_mark(World *world, Zone *zone); // tells the readers of changes

Zone *sleeping_zone_of(Zones *zones, AtmosphereId id); // NULL for any other atmosphere

void cell_touch(World *world, AtmosphereId cell);

// Call after changing a cell's contents from outside the mixing phase.
void cell_changed(World *world, AtmosphereId cell);
void place_mark(World *world, Place place); // only tells the readers of changes
