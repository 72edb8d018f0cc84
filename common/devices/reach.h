// The cells that a large vent or a floor drain serves: those up to six open steps away, nearest first.
#pragma once

#include "common/world/world.h"

enum {
    REACH_STEPS = 6,
    REACH_WIDTH = 2 * REACH_STEPS + 1,
    MOST_CELLS_IN_REACH = 377, // that are at most six steps from one cell
};

typedef struct {
    Grid *grid;
    Coord centre;
    unsigned faces; // those that it may step through
    uint32_t given, expanded, count;
    Place places[MOST_CELLS_IN_REACH];
    uint8_t steps[MOST_CELLS_IN_REACH];
    uint16_t seen[REACH_WIDTH][REACH_WIDTH]; // by x and y, with a bit for each z
} Reach;

void reach_begin(Reach *reach, Grid *grid, Place centre, bool stays_level);
Place reach_next(Reach *reach); // the centre first; NO_ID after the last
