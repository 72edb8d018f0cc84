#include "server/import/lattice.h"

#include <math.h>

static int32_t nearest(double value) { return (int32_t)floor(value + 0.5); }

bool steps_of(SavedVector position, double scale, Coord *steps) {
    const double x = position.x * scale, y = position.y * scale, z = position.z * scale;
    if (!(fabs(x) <= MAX_SAVE_METRES && fabs(y) <= MAX_SAVE_METRES && fabs(z) <= MAX_SAVE_METRES)) return false;
    *steps = (Coord){nearest(x * 2), nearest(y * 2), nearest(z * 2)};
    return true;
}

static int32_t within_cell(int32_t steps) { return steps & (STEPS_PER_CELL - 1); }

bool is_cell_centre(Coord steps) {
    return within_cell(steps.x) == 2 && within_cell(steps.y) == 2 && within_cell(steps.z) == 2;
}

bool side_at(Coord steps, Side *side) {
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        Coord centre = steps;
        *coord_axis(&centre, axis) -= STEPS_PER_CELL / 2;
        *side = (Side){cell_of_steps(centre), axis};
        if (is_cell_centre(centre)) return true;
    }
    return false;
}

static SavedVector cross(SavedVector a, SavedVector b) {
    return (SavedVector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x, 0};
}

Coord turned(SavedVector rotation, Coord local) {
    const SavedVector q = rotation, v = {local.x, local.y, local.z, 0};
    const double norm = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    if (!(norm > 0.5 && norm < 2)) return local;
    const SavedVector once = cross(q, v), twice = cross(q, once);
    const double scale = 2 / norm;
    return (Coord){nearest(v.x + scale * (q.w * once.x + twice.x)), nearest(v.y + scale * (q.w * once.y + twice.y)),
                   nearest(v.z + scale * (q.w * once.z + twice.z))};
}
