#include "common/world/grid.h"

#include "common/base/bounds.h"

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

Place grid_make(Grid *grid, Coord at) {
    const Place found = grid_find(grid, at);
    if (found != NO_ID) return found;
    const uint32_t index = grid->blocks.count;
    Block *block = allocate_zeroed(1, sizeof *block);
    block->origin = block_origin(at);
    for (Face face = 0; face < (Face)FACE_COUNT; face++) {
        block->neighbours[face] = id_map_get(&grid->by_origin, block_key(block_step(block->origin, face)));
        if (block->neighbours[face] != NO_ID) grid->blocks.items[block->neighbours[face]]->neighbours[face ^ 1] = index;
    }
    for (int slot = 0; slot < BLOCK_CELLS; slot++) block->atmospheres[slot] = block->rooms[slot] = NO_ID;
    list_push(&grid->blocks, block);
    id_map_put(&grid->by_origin, block_key(at), index);
    return index * BLOCK_CELLS + coord_slot(at);
}

Place grid_make_step(Grid *grid, Place place, Face face) {
    const Place next = place_step(grid, place, face);
    return next != NO_ID ? next : grid_make(grid, coord_step(place_coord(grid, place), face));
}

bool grid_check_limit(const Grid *grid, uint64_t more_blocks, const char *key, Error *error) {
    if (grid->blocks.count + more_blocks <= MAX_BLOCKS) return true;
    return failure_at_key(error, ERROR_LIMIT, key, "a world can reach into at most %d blocks of 4 x 4 x 4 cells",
                          MAX_BLOCKS);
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
    id_map_free(&grid->by_origin);
}
