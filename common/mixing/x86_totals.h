#pragma once

#include "common/mixing/turns.h"

#include <immintrin.h>

// Turns the first three lanes of four lines on their side.
static inline __attribute__((always_inline, target("avx2"))) void
load_four_totals(Line *lines, const LineOffset at[4], __m256d *moles, __m256d *heat_capacity, __m256d *energy) {
    const double *a = line_at(lines, at[0])->lane, *b = line_at(lines, at[1])->lane, *c = line_at(lines, at[2])->lane,
                 *d = line_at(lines, at[3])->lane;
    const __m256d even = _mm256_loadu2_m128d(c, a), odd = _mm256_loadu2_m128d(d, b);
    *moles = _mm256_unpacklo_pd(even, odd);
    *heat_capacity = _mm256_unpackhi_pd(even, odd);
    *energy = _mm256_unpacklo_pd(_mm256_loadu2_m128d(c + LANE_ENERGY, a + LANE_ENERGY),
                                 _mm256_loadu2_m128d(d + LANE_ENERGY, b + LANE_ENERGY));
}
