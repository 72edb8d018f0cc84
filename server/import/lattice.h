// The game's metres as cells, faces and steps. A step is half a metre, the grid of pipes and devices.
#pragma once

#include "server/import/save.h"

enum {
    STEPS_PER_CELL = 4,
    MAX_SAVE_METRES = 500000, // either side of 0, so that a position in steps packs into one key
    AXIS_COUNT = 3,
};

// The face on the upper side of `cell` along `axis`, which is how a face is always kept.
typedef struct {
    Coord cell;
    int axis;
} Side;

static inline int32_t *coord_axis(Coord *coord, int axis) {
    return axis == 0 ? &coord->x : axis == 1 ? &coord->y : &coord->z;
}
static inline Coord coord_add(Coord a, Coord b) { return (Coord){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline Coord cell_of_steps(Coord steps) { return (Coord){steps.x >> 2, steps.y >> 2, steps.z >> 2}; }
static inline Face side_face(Side side) { return (Face)(side.axis * 2); }
static inline Coord side_beyond(Side side) { return coord_step(side.cell, side_face(side)); }
static inline Side side_of(Coord cell, Face face) {
    return (Side){face & 1 ? coord_step(cell, face) : cell, (int)face / 2};
}

// Sorts by y, then z, then x.
static inline uint64_t coord_key(Coord at) {
    const int32_t middle = 1 << 20;
    return (uint64_t)(at.y + middle) << 42 | (uint64_t)(at.z + middle) << 21 | (uint64_t)(at.x + middle);
}

// `scale` makes metres of `position`. False if it is past MAX_SAVE_METRES or no number.
bool steps_of(SavedVector position, double scale, Coord *steps);

bool is_cell_centre(Coord steps);
bool side_at(Coord steps, Side *side); // false unless it is the centre of a face

// `local`, in a thing's own axes, as steps in the world's.
Coord turned(SavedVector rotation, Coord local);

static inline Coord forward_of(const SavedThing *thing) { return turned(thing->rotation, (Coord){0, 0, 1}); }
