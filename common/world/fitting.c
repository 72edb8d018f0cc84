#include "common/world/fitting.h"

#include <stdlib.h>

enum { DEFAULT_AXES = FACE_PLUS_Y * FACE_COUNT + FACE_PLUS_Z, HALF_METRE_CM = 50 };

uint8_t orientation_of(Face forward, Face up) {
    const unsigned axes = forward * FACE_COUNT + up;
    return (uint8_t)(axes == DEFAULT_AXES ? 0 : axes + 1);
}

static unsigned axes_of(const Fitting *fitting) {
    return fitting->orientation ? fitting->orientation - 1U : DEFAULT_AXES;
}

static Direction direction_of(Face face) {
    const Coord step = coord_step((Coord){0}, face);
    return (Direction){step.x, step.y, step.z};
}

Axes fitting_axes(const Fitting *fitting) {
    const Direction forward = direction_of((Face)(axes_of(fitting) / FACE_COUNT));
    const Direction up = direction_of((Face)(axes_of(fitting) % FACE_COUNT));
    return (Axes){forward, up, direction_cross(up, forward)};
}

unsigned fitting_cells(const Fitting *fitting, Coord at, Coord cells[MAX_SHARING_CELLS]) {
    unsigned count = 1;
    cells[0] = at;
    for (int axis = 0; axis < 3; axis++) {
        if (abs(fitting->offset_cm[axis]) != HALF_CELL_CM) continue;
        const Face across = (Face)(2 * axis + (fitting->offset_cm[axis] < 0));
        for (unsigned i = 0; i < count; i++) cells[count + i] = coord_step(cells[i], across);
        count *= 2;
    }
    return count;
}

Coord fitting_cell_above(const Fitting *fitting, Coord at) {
    const Face up = (Face)(axes_of(fitting) % FACE_COUNT);
    const int along_cm = up & 1 ? -fitting->offset_cm[up / 2] : fitting->offset_cm[up / 2];
    return along_cm + HALF_METRE_CM > HALF_CELL_CM ? coord_step(at, up) : at;
}

bool fitting_is_default(const Fitting *fitting) {
    const int8_t *offset = fitting->offset_cm;
    return !offset[0] && !offset[1] && !offset[2] && !fitting->orientation && !fitting->has_own_thermal &&
           fitting->max_pressure_kpa == 0;
}
