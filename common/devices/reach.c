#include "common/devices/reach.h"

#include <string.h>

// Returns whether it is new.
static bool mark_seen(Reach *reach, Coord at) {
    uint16_t *row = &reach->seen[at.x - reach->centre.x + REACH_STEPS][at.y - reach->centre.y + REACH_STEPS];
    const uint16_t bit = (uint16_t)(1U << (at.z - reach->centre.z + REACH_STEPS));
    const bool is_new = !(*row & bit);
    *row |= bit;
    return is_new;
}

static void add(Reach *reach, Place place, int steps) {
    assert(reach->count < MOST_CELLS_IN_REACH);
    reach->places[reach->count] = place;
    reach->steps[reach->count] = (uint8_t)steps;
    reach->count++;
}

void reach_begin(Reach *reach, Grid *grid, Place centre, bool stays_level) {
    reach->grid = grid;
    reach->centre = place_coord(grid, centre);
    reach->faces = 0;
    for (int face = 0; face < FACE_COUNT; face++)
        if (!stays_level || coord_step(reach->centre, (Face)face).y == reach->centre.y) reach->faces |= 1U << face;
    reach->given = 0;
    reach->expanded = 0;
    reach->count = 0;
    memset(reach->seen, 0, sizeof reach->seen);
    mark_seen(reach, reach->centre);
    add(reach, centre, 0);
}

static void expand(Reach *reach, uint32_t index) {
    if (reach->steps[index] == REACH_STEPS) return;
    const Place place = reach->places[index];
    const Coord at = place_coord(reach->grid, place);
    FOR_EACH_BIT (face, open_faces(reach->grid, place) & reach->faces)
        if (mark_seen(reach, coord_step(at, (Face)face)))
            add(reach, grid_make_step(reach->grid, place, (Face)face), reach->steps[index] + 1);
}

Place reach_next(Reach *reach) {
    while (reach->given == reach->count && reach->expanded < reach->count) expand(reach, reach->expanded++);
    return reach->given < reach->count ? reach->places[reach->given++] : NO_ID;
}
