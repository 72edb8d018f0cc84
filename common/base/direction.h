// A unit vector. y is up.
#pragma once

#include "common/base/maths.h"

#define RADIANS_PER_DEGREE (MATHS_PI / 180)

typedef struct {
    double x, y, z;
} Direction;

static inline double direction_dot(Direction a, Direction b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline Direction direction_cross(Direction a, Direction b) {
    return (Direction){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// For a cosine that rounding may have taken just past 1.
static inline double degrees_of_cosine(double cosine) {
    return maths_acos(maths_clamp(cosine, -1, 1)) / RADIANS_PER_DEGREE;
}
