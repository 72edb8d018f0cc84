// The values of a frame's `index`: what each name is, and where.
#pragma once

#include "common/things/target.h"

typedef struct {
    Coord from, to;
    uint32_t count; // of the cells or blocks that it has taken in
} Bounds;

// Copies the corners of the grid's blocks. False if they stay as they were.
bool bounds_follow_grid(Bounds *bounds, const Grid *grid);

// Appends one msgpack map. `bounds` serves TARGET_WORLD.
void describe_target(const World *world, Target target, const Bounds *bounds, Text *out);
