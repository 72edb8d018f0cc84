// What stands where, and where air can go.
#pragma once

#include "common/world/grid.h"

typedef struct World World;

// A mount of one place, as one number. Like a Place, it is never saved.
typedef uint32_t MountId;
static inline MountId mount_id(Place place, Mount mount) { return place * MOUNT_COUNT + mount; }
static inline Place mount_place(MountId mount) { return mount / MOUNT_COUNT; }
static inline Mount mount_of(MountId mount) { return (Mount)(mount % MOUNT_COUNT); }

MountId mount_of_face(const Grid *grid, Coord at, Face face); // NO_ID if its block does not exist
MountId mount_make_face(Grid *grid, Coord at, Face face);
uint8_t structure_at(const Grid *grid, MountId mount); // 0 for none, and for NO_ID

bool can_contain_atmos(const Grid *grid, Coord at);

static inline unsigned structure_kind(uint8_t structure) { return structure & STRUCTURE_KIND_MASK; }
static inline int structure_build_state(uint8_t structure) { return (structure >> STRUCTURE_STATE_SHIFT & 3) - 1; }
static inline uint8_t structure_byte(unsigned kind, int build_state) {
    return (uint8_t)(kind | (unsigned)(build_state + 1) << STRUCTURE_STATE_SHIFT);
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

// Writes a mount's byte (0 to clear it) and whether it stops air, and leaves links and indoors for the next tick.
// It moves no gas and makes no Thing: things/structure.h does that.
void geometry_put(World *world, MountId mount, uint8_t structure, bool airtight);
