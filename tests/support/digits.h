// Comparing a field with a figure, to as many digits as the figure is written with.
#pragma once

#include "tests/support/rig.h"

#include <math.h>
#include <string.h>

static inline double half_of_last_digit(const char *figure) {
    const char *point = strchr(figure, '.');
    return 0.500001 * pow(10, point ? -(double)strlen(point + 1) : 0);
}

#define assert_digits(value, figure) ck_assert_double_eq_tol(value, figure, half_of_last_digit(#figure))
#define assert_reads(world, path, figure)                                                                              \
    ck_assert_double_eq_tol(scene_get(world, path), figure, half_of_last_digit(#figure))
