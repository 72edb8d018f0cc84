// Coordinates, and the blocks of 4 x 4 x 4 cells that hold the world's geometry.
#pragma once

#include "common/base/coord.h"
#include "common/gas/atmosphere.h"

enum { SPACE_HEIGHT = 500, BLOCK_SIDE = 4, BLOCK_CELLS = 64, FACE_COUNT = 6, ALL_FACES = (1 << FACE_COUNT) - 1 };

typedef enum { FACE_PLUS_X, FACE_MINUS_X, FACE_PLUS_Y, FACE_MINUS_Y, FACE_PLUS_Z, FACE_MINUS_Z } Face;
extern const char *const face_names[FACE_COUNT]; // "+x", "-x", ...

// Where a cell can hold a structure. A face belongs to the cell on its lower side.
typedef enum { MOUNT_PLUS_X, MOUNT_PLUS_Y, MOUNT_PLUS_Z, MOUNT_CENTRE, MOUNT_COUNT } Mount;

// A block's index times 64, plus a slot, which is x + 4y + 16z within the block. A place is good while its block holds
// anything; empty_blocks.h says when an empty block's index is reused. A place depends on the order in which blocks
// were made, so neither results nor saved state may depend on its value.
typedef uint32_t Place; // NO_ID for none

// What stands in a mount, packed as geometry.h describes. 0 is nothing.
typedef uint16_t Structure;

// Each mask has one bit for each slot.
typedef struct {
    Coord origin; // its lowest cell
    uint32_t neighbours[FACE_COUNT];
    bool is_released;                // it is empty, lies nowhere and waits in Grid.released
    bool is_referred_to, is_counted; // for empty_blocks.c
    uint64_t solid, in_room;
    uint64_t occupied[MOUNT_COUNT]; // a structure is there
    uint64_t airtight[MOUNT_COUNT]; // and air cannot pass it; a crew module counts
    uint64_t indoors, present;      // present: the cell has an atmosphere
    uint64_t icy;                   // the cell has a store of ice
    double *volumes_l;              // NULL while every cell holds 8000 L
    AtmosphereId atmospheres[BLOCK_CELLS];
    uint32_t rooms[BLOCK_CELLS]; // where in_room is set
    Structure structures[MOUNT_COUNT][BLOCK_CELLS];
    uint64_t sunlight_version, ray_cast, sunlit; // what thermo/sunlight.c remembers
} Block;

typedef struct {
    LIST(Block *) blocks;
    IdMap by_origin;
    IdList released;
    uint32_t release_at, holding_count; // for empty_blocks.c
    Coord lowest, highest;              // the corners of all the blocks that there have been
    bool has_small_cells;
} Grid;

static inline Coord coord_step(Coord at, Face face) {
    const int32_t step = face & 1 ? -1 : 1;
    return (Coord){at.x + (face / 2 == 0) * step, at.y + (face / 2 == 1) * step, at.z + (face / 2 == 2) * step};
}

static inline unsigned coord_slot(Coord at) { return (unsigned)((at.x & 3) | (at.y & 3) << 2 | (at.z & 3) << 4); }

static inline Coord block_coord(const Block *block, uint64_t slot) {
    const int32_t bits = (int32_t)slot;
    return (Coord){block->origin.x + (bits & 3), block->origin.y + (bits >> 2 & 3), block->origin.z + (bits >> 4)};
}

static inline Coord block_origin(Coord at) { return (Coord){at.x & ~3, at.y & ~3, at.z & ~3}; }

// The origin of the block across `face`.
static inline Coord block_step(Coord origin, Face face) {
    const Coord unit = coord_step((Coord){0}, face);
    return (Coord){origin.x + BLOCK_SIDE * unit.x, origin.y + BLOCK_SIDE * unit.y, origin.z + BLOCK_SIDE * unit.z};
}

// Cells on opposite sides of the line where space begins are not neighbours.
static inline bool crosses_into_space(int32_t y, Face face) {
    return (face == FACE_PLUS_Y && y == SPACE_HEIGHT - 1) || (face == FACE_MINUS_Y && y == SPACE_HEIGHT);
}

// The same for every cell of one block, and different between blocks.
static inline uint64_t block_key(Coord at) {
    const uint64_t mask = (1U << 21) - 1;
    return ((uint64_t)(at.x >> 2) & mask) << 42 | ((uint64_t)(at.y >> 2) & mask) << 21 | ((uint64_t)(at.z >> 2) & mask);
}

static inline Block *place_block(const Grid *grid, Place place) { return grid->blocks.items[place / BLOCK_CELLS]; }
static inline unsigned place_slot(Place place) { return place % BLOCK_CELLS; }
static inline uint64_t place_bit(Place place) { return 1ULL << place_slot(place); }
static inline Coord place_coord(const Grid *grid, Place place) {
    return block_coord(place_block(grid, place), place_slot(place));
}

// NO_ID for a cell with no atmosphere, and for NO_ID.
static inline AtmosphereId place_atmosphere(const Grid *grid, Place place) {
    return place == NO_ID ? NO_ID : place_block(grid, place)->atmospheres[place_slot(place)];
}

static inline double block_cell_volume_l(const Block *block, uint64_t slot) {
    return block->volumes_l ? block->volumes_l[slot] : CELL_VOLUME_L;
}

static inline uint32_t grid_live_count(const Grid *grid) { return grid->blocks.count - grid->released.count; }

// The place across `face`, or NO_ID if its block does not exist.
static inline Place place_step(const Grid *grid, Place place, Face face) {
    const unsigned stride = 1U << (face & 6), along = place >> (face & 6) & 3, span = stride * (BLOCK_SIDE - 1);
    if (along != (face & 1 ? 0 : BLOCK_SIDE - 1)) return face & 1 ? place - stride : place + stride;
    const uint32_t block = place_block(grid, place)->neighbours[face];
    return block == NO_ID ? NO_ID : block * BLOCK_CELLS + (place_slot(place) ^ span);
}

bool coord_check(Coord at, const char *key, Error *error); // within MAX_COORDINATE
Place grid_find(const Grid *grid, Coord at);               // NO_ID if its block does not exist
Place grid_make(Grid *grid, Coord at);
Place grid_make_step(Grid *grid, Place place, Face face);
bool block_is_empty(const Block *block);       // whether it is just as if it did not exist
void grid_release(Grid *grid, uint32_t index); // of an empty block
void grid_set_cell_volume(Grid *grid, Place place, double volume_l);
void grid_free(Grid *grid);
