// The position of a cell, in cells. y is up.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int32_t x, y, z;
} Coord;

static inline bool coord_equal(Coord a, Coord b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
