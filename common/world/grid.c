#include "common/world/grid.h"

#include "common/base/bounds.h"

#include <assert.h>

const char *const face_names[FACE_COUNT] = {"+x", "-x", "+y", "-y", "+z", "-z"};

static bool within_bounds(int32_t along) { return along >= -MAX_COORDINATE && along <= MAX_COORDINATE; }

bool coord_check(Coord at, const char *key, Error *error) {
    if (within_bounds(at.x) && within_bounds(at.y) && within_bounds(at.z)) return true;
    return failure_at_key(error, ERROR_LIMIT, key, "coordinates run from %d to %d", -MAX_COORDINATE, MAX_COORDINATE);
}

Place grid_find(const Grid *grid, Coord at) {
    const uint32_t block = id_map_get(&grid->by_origin, block_key(at));
    return block == NO_ID ? NO_ID : block * BLOCK_CELLS + coord_slot(at);
}

static void stretch(int32_t *lowest, int32_t *highest, int32_t origin, bool is_first) {
    if (is_first || origin < *lowest) *lowest = origin;
    if (is_first || origin > *highest) *highest = origin + BLOCK_SIDE - 1;
}

// The index of an empty block that lies nowhere yet.
static uint32_t unused_block(Grid *grid) {
    if (grid->released.count) {
        grid->released.count--;
        return grid->released.items[grid->released.count];
    }
    assert(grid->blocks.count < NO_ID / BLOCK_CELLS / MOUNT_COUNT); // its places and mounts must fit 32 bits
    Block *block = allocate_zeroed(1, sizeof *block);
    for (int slot = 0; slot < BLOCK_CELLS; slot++) {
        block->atmospheres[slot] = NO_ID;
        block->rooms[slot] = NO_ID;
    }
    list_push(&grid->blocks, block);
    return grid->blocks.count - 1;
}

Place grid_make(Grid *grid, Coord at) {
    const Place found = grid_find(grid, at);
    if (found != NO_ID) return found;
    const bool is_first = !grid->blocks.count;
    const uint32_t index = unused_block(grid);
    Block *block = grid->blocks.items[index];
    block->is_released = false;
    block->sunlight_version = 0;
    block->origin = block_origin(at);
    stretch(&grid->lowest.x, &grid->highest.x, block->origin.x, is_first);
    stretch(&grid->lowest.y, &grid->highest.y, block->origin.y, is_first);
    stretch(&grid->lowest.z, &grid->highest.z, block->origin.z, is_first);
    for (Face face = 0; face < (Face)FACE_COUNT; face++) {
        block->neighbours[face] = id_map_get(&grid->by_origin, block_key(block_step(block->origin, face)));
        if (block->neighbours[face] != NO_ID) grid->blocks.items[block->neighbours[face]]->neighbours[face ^ 1] = index;
    }
    id_map_put(&grid->by_origin, block_key(at), index);
    return index * BLOCK_CELLS + coord_slot(at);
}

Place grid_make_step(Grid *grid, Place place, Face face) {
    const Place next = place_step(grid, place, face);
    return next != NO_ID ? next : grid_make(grid, coord_step(place_coord(grid, place), face));
}

bool block_is_empty(const Block *block) {
    uint64_t any = block->solid | block->in_room | block->indoors | block->present | block->icy;
    for (int mount = 0; mount < MOUNT_COUNT; mount++) any |= block->occupied[mount] | block->airtight[mount];
    for (int slot = 0; !any && block->volumes_l && slot < BLOCK_CELLS; slot++)
        any = block->volumes_l[slot] != CELL_VOLUME_L;
    return !any;
}

// Its memory stays, so that a loop over all blocks meets only one more empty block.
void grid_release(Grid *grid, uint32_t index) {
    Block *block = grid->blocks.items[index];
    assert(block_is_empty(block) && !block->is_released);
    for (Face face = 0; face < (Face)FACE_COUNT; face++) {
        if (block->neighbours[face] != NO_ID) grid->blocks.items[block->neighbours[face]]->neighbours[face ^ 1] = NO_ID;
        block->neighbours[face] = NO_ID;
    }
    id_map_remove(&grid->by_origin, block_key(block->origin));
    block->is_released = true;
    list_push(&grid->released, index);
}

void grid_set_cell_volume(Grid *grid, Place place, double volume_l) {
    Block *block = place_block(grid, place);
    if (!block->volumes_l) {
        if (volume_l == CELL_VOLUME_L) return;
        grid->has_small_cells = true;
        block->volumes_l = reallocate(NULL, BLOCK_CELLS, sizeof(double));
        for (int slot = 0; slot < BLOCK_CELLS; slot++) block->volumes_l[slot] = CELL_VOLUME_L;
    }
    block->volumes_l[place_slot(place)] = volume_l;
}

void grid_free(Grid *grid) {
    for (uint32_t i = 0; i < grid->blocks.count; i++) {
        free(grid->blocks.items[i]->volumes_l);
        free(grid->blocks.items[i]);
    }
    list_free(&grid->blocks);
    list_free(&grid->released);
    id_map_free(&grid->by_origin);
}
