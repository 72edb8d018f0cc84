// What stands where, and where air can go.
#pragma once

#include "common/world/grid.h"
#include "common/world/thing_type.h"

#include <assert.h>

// A mount of one place, as one number. Like a Place, it is never saved.
typedef uint32_t MountId;
static inline MountId mount_id(Place place, Mount mount) { return place * MOUNT_COUNT + mount; }
static inline Place mount_place(MountId mount) { return mount / MOUNT_COUNT; }
static inline Mount mount_of(MountId mount) { return (Mount)(mount % MOUNT_COUNT); }

MountId mount_of_face(const Grid *grid, Coord at, Face face); // NO_ID if its block does not exist
MountId mount_make_face(Grid *grid, Coord at, Face face);
Structure structure_at(const Grid *grid, MountId mount); // 0 for none, and for NO_ID

bool can_contain_atmos(const Grid *grid, Coord at);

// A Structure holds a ThingKind, then its build state plus one in two bits, then these flags.
enum {
    LEAST_BUILD_STATE = -1,
    MOST_BUILD_STATE = 2,
    STRUCTURE_IS_THING = 1 << (THING_KIND_BITS + 2), // it has a Thing too; a plain wall, window or frame has none
    STRUCTURE_IS_CABIN = 1 << (THING_KIND_BITS + 3),
};

static inline ThingKind structure_kind(Structure structure) { return structure % MAX_THING_KINDS; }

static inline int structure_build_state(Structure structure) {
    return (structure >> THING_KIND_BITS & 3) + LEAST_BUILD_STATE;
}

static inline Structure structure_pack(TypeTable types, ThingKind kind, int build_state, bool is_thing) {
    assert(kind != THING_NONE && kind < types.count);
    assert(build_state >= LEAST_BUILD_STATE && build_state <= MOST_BUILD_STATE);
    const unsigned state_bits = (unsigned)(build_state - LEAST_BUILD_STATE) << THING_KIND_BITS;
    const unsigned thing_flag = is_thing ? STRUCTURE_IS_THING : 0;
    const unsigned cabin_flag = types.rows[kind]->traits & TRAIT(CABIN) ? STRUCTURE_IS_CABIN : 0;
    return (Structure)(kind | state_bits | thing_flag | cabin_flag);
}

// The cells that gas can flow through: no rock, no frame that blocks air and no crew module.
static inline uint64_t block_clear_cells(const Block *block) { return ~(block->solid | block->airtight[MOUNT_CENTRE]); }

bool place_holds_crew_module(const Grid *grid, Place place);

static inline bool place_can_contain_atmos(const Grid *grid, Place place) {
    const Block *block = place_block(grid, place);
    if (block_clear_cells(block) & place_bit(place)) return true;
    return !(block->solid & place_bit(place)) && place_holds_crew_module(grid, place);
}

// The mount of one of a place's faces, or NO_ID if its block does not exist.
static inline MountId place_face_mount(const Grid *grid, Place place, Face face) {
    const Place lower = face & 1 ? place_step(grid, place, face) : place;
    return lower == NO_ID ? NO_ID : mount_id(lower, (Mount)(face / 2));
}

// One bit for each Face through which the cell is open to its neighbour.
unsigned open_faces(const Grid *grid, Place place);

// Writes a mount's structure (0 to clear it) and whether it stops air, and leaves links and indoors for the next tick.
// It moves no gas and makes no Thing: things/structure.h does that.
void geometry_put(World *world, MountId mount, Structure structure, bool airtight);
