#include "common/world/geometry.h"

#include "common/world/world.h"

MountId mount_of_face(const Grid *grid, Coord at, Face face) {
    const Place lower = grid_find(grid, face & 1 ? coord_step(at, face) : at);
    return lower == NO_ID ? NO_ID : mount_id(lower, (Mount)(face / 2));
}

MountId mount_make_face(Grid *grid, Coord at, Face face) {
    return mount_id(grid_make(grid, face & 1 ? coord_step(at, face) : at), (Mount)(face / 2));
}

Structure structure_at(const Grid *grid, MountId mount) {
    return mount == NO_ID
               ? 0
               : place_block(grid, mount_place(mount))->structures[mount_of(mount)][place_slot(mount_place(mount))];
}

bool place_holds_crew_module(const Grid *grid, Place place) {
    return structure_at(grid, mount_id(place, MOUNT_CENTRE)) & STRUCTURE_IS_CABIN;
}

bool can_contain_atmos(const Grid *grid, Coord at) {
    const Place place = grid_find(grid, at);
    return place == NO_ID || place_can_contain_atmos(grid, place);
}

unsigned open_faces(const Grid *grid, Place place) {
    const Block *block = place_block(grid, place);
    if (!(block_clear_cells(block) & place_bit(place))) return 0;
    const int32_t y = block_coord(block, place_slot(place)).y;
    unsigned open = 0;
#pragma GCC unroll 6
    for (Face face = 0; face < (Face)FACE_COUNT; face++) {
        if (crosses_into_space(y, face) || (!(face & 1) && block->airtight[face / 2] & place_bit(place))) continue;
        const Place next = place_step(grid, place, face);
        if (next != NO_ID) {
            const Block *other = place_block(grid, next);
            if ((~block_clear_cells(other) | (face & 1 ? other->airtight[face / 2] : 0)) & place_bit(next)) continue;
        }
        open |= 1U << face;
    }
    return open;
}

static bool is_indoors(const Grid *grid, Place place) {
    return place != NO_ID && place_block(grid, place)->indoors & place_bit(place);
}

static void face_changed(World *world, Place lower, Mount mount, bool was_occupied, bool occupied) {
    const Place upper = place_step(&world->grid, lower, (Face)(mount * 2));
    zones_invalidate_place(world, lower);
    zones_invalidate_place(world, upper);
    // Dividing a space that is indoors leaves both parts indoors.
    if (was_occupied == occupied || (occupied && is_indoors(&world->grid, lower) && is_indoors(&world->grid, upper)))
        return;
    const Coord at = place_coord(&world->grid, lower);
    list_push(&world->indoors_seeds, at);
    list_push(&world->indoors_seeds, coord_step(at, (Face)(mount * 2)));
}

static void centre_changed(World *world, Place place, bool was_airtight, bool airtight) {
    zones_invalidate_around(world, place);
    if (was_airtight == airtight) return;
    place_block(&world->grid, place)->indoors &= ~place_bit(place);
    const Coord at = place_coord(&world->grid, place);
    list_push(&world->indoors_seeds, at);
    for (Face face = 0; face < (Face)FACE_COUNT; face++) list_push(&world->indoors_seeds, coord_step(at, face));
}

void geometry_put(World *world, MountId mount_at, Structure structure, bool airtight) {
    const Place place = mount_place(mount_at);
    const Mount mount = mount_of(mount_at);
    const uint64_t bit = place_bit(place);
    Block *block = place_block(&world->grid, place);
    const bool was_occupied = block->occupied[mount] & bit, was_airtight = block->airtight[mount] & bit;
    if (block->structures[mount][place_slot(place)] == structure && was_airtight == airtight) return;
    world->geometry_edits++;
    block->structures[mount][place_slot(place)] = structure;
    block->occupied[mount] = (block->occupied[mount] & ~bit) | (structure ? bit : 0);
    block->airtight[mount] = (block->airtight[mount] & ~bit) | (airtight ? bit : 0);
    mark_changed(&world->changes, CHANGED_GEOMETRY, place / BLOCK_CELLS);
    if (mount == MOUNT_CENTRE) place_mark(world, place);
    if (mount == MOUNT_CENTRE) sleepers_wake_site(&world->sleepers, block_key(block->origin));
    if (world->loading || !run_simulation(world) || (was_occupied == !!structure && was_airtight == airtight)) return;
    if (mount == MOUNT_CENTRE)
        centre_changed(world, place, was_airtight, airtight);
    else
        face_changed(world, place, mount, was_occupied, structure);
}
