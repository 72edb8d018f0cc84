// A ray goes from cell to cell, always through the face that it meets first, until something stops it or it leaves the
// box around all blocks.
#include "common/thermo/sunlight.h"

#include <math.h>

#define RAY_LENGTH_CELLS 400.0

static bool stops_air(const Grid *grid, MountId mount) {
    return mount != NO_ID &&
           place_block(grid, mount_place(mount))->airtight[mount_of(mount)] & place_bit(mount_place(mount));
}

bool mount_is_window(const World *world, MountId mount) {
    return stops_air(&world->grid, mount) &&
           world->types.rows[structure_kind(structure_at(&world->grid, mount))]->traits & TRAIT(TRANSPARENT);
}

static bool is_filled(const Grid *grid, Place place) {
    return place != NO_ID && !(block_clear_cells(place_block(grid, place)) & place_bit(place));
}

// Whether a ray that has just gone through `face` to `at` can meet no more blocks.
static bool has_left(const Grid *grid, Coord at, Face face) {
    switch (face) {
    case FACE_PLUS_X: return at.x > grid->highest.x;
    case FACE_MINUS_X: return at.x < grid->lowest.x;
    case FACE_PLUS_Y: return at.y > grid->highest.y;
    case FACE_MINUS_Y: return at.y < grid->lowest.y;
    case FACE_PLUS_Z: return at.z > grid->highest.z;
    default: return at.z < grid->lowest.z;
    }
}

static bool ray_gets_out(const World *world, Coord at, Place place) {
    const Grid *grid = &world->grid;
    const double direction[3] = {world->sky.ray.x, world->sky.ray.y, world->sky.ray.z};
    double spacing[3], next_face[3]; // distances along the ray
    for (int axis = 0; axis < 3; axis++) {
        spacing[axis] = direction[axis] == 0 ? INFINITY : 1 / fabs(direction[axis]);
        next_face[axis] = spacing[axis] / 2;
    }
    while (!is_filled(grid, place)) {
        int axis = next_face[0] < next_face[1] ? 0 : 1;
        if (next_face[2] < next_face[axis]) axis = 2;
        if (next_face[axis] > RAY_LENGTH_CELLS) return true;
        next_face[axis] += spacing[axis];
        const Face face = (Face)(2 * axis + (direction[axis] < 0));
        at = coord_step(at, face);
        const Place next = place == NO_ID ? grid_find(grid, at) : place_step(grid, place, face);
        const Place lower = face & 1 ? next : place;
        const MountId mount = lower == NO_ID ? NO_ID : mount_id(lower, (Mount)axis);
        if (stops_air(grid, mount) && !mount_is_window(world, mount)) return false;
        if (has_left(grid, at, face)) return true;
        place = next;
    }
    return false;
}

bool place_is_sunlit(const World *world, Place place) {
    if (!sun_is_up(&world->sky)) return false;
    Block *block = place_block(&world->grid, place);
    const uint64_t bit = place_bit(place);
    if (block->sunlight_version != sunlight_version(world) || world->sleepers.are_disabled) {
        block->sunlight_version = sunlight_version(world);
        block->ray_cast = 0;
        block->sunlit = 0;
    }
    if (!(block->ray_cast & bit) && ray_gets_out(world, place_coord(&world->grid, place), place)) block->sunlit |= bit;
    block->ray_cast |= bit;
    return block->sunlit & bit;
}

bool coord_is_sunlit(const World *world, Coord at) {
    if (!sun_is_up(&world->sky)) return false;
    const Place place = grid_find(&world->grid, at);
    return place == NO_ID ? ray_gets_out(world, at, NO_ID) : place_is_sunlit(world, place);
}
