#ifdef __x86_64__
#include "common/mixing/turns.h"

#include <immintrin.h>

#define WIDTH 4
#define KERNEL_ENTRY static __attribute__((target("avx2")))
#define KERNEL KERNEL_ENTRY inline __attribute__((always_inline))
typedef __m256d Vector;
typedef int64_t Mask __attribute__((vector_size(32)));

// Turns the first three lanes of four lines on their side.
KERNEL void load_totals(Line *lines, const LineOffset at[WIDTH], Vector *moles, Vector *heat_capacity, Vector *energy) {
    const double *a = line_at(lines, at[0])->lane, *b = line_at(lines, at[1])->lane, *c = line_at(lines, at[2])->lane,
                 *d = line_at(lines, at[3])->lane;
    const __m256d even = _mm256_loadu2_m128d(c, a), odd = _mm256_loadu2_m128d(d, b);
    *moles = _mm256_unpacklo_pd(even, odd);
    *heat_capacity = _mm256_unpackhi_pd(even, odd);
    *energy = _mm256_unpacklo_pd(_mm256_loadu2_m128d(c + LANE_ENERGY, a + LANE_ENERGY),
                                 _mm256_loadu2_m128d(d + LANE_ENERGY, b + LANE_ENERGY));
}

KERNEL Vector lesser(Vector a, Vector b) { return _mm256_min_pd(a, b); }
KERNEL Vector greater(Vector a, Vector b) { return _mm256_max_pd(a, b); }
KERNEL unsigned bits_of(Mask truths) { return (unsigned)_mm256_movemask_pd((Vector)truths); }

#include "common/mixing/turns_body.inc"

const TurnKernel turn_kernel_avx2 = {"avx2", take_turns, find_trace, find_bounds};
#endif
