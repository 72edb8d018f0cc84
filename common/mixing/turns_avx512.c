#ifdef __x86_64__
#include "common/mixing/x86_totals.h"

#define WIDTH 8
#define KERNEL_ENTRY static __attribute__((target("avx512f,avx512dq")))
#define KERNEL KERNEL_ENTRY inline __attribute__((always_inline))
typedef __m512d Vector;
typedef int64_t Mask __attribute__((vector_size(64)));

KERNEL Vector join(__m256d low, __m256d high) { return _mm512_insertf64x4(_mm512_castpd256_pd512(low), high, 1); }

KERNEL void load_totals(Line *lines, const LineOffset at[WIDTH], Vector *moles, Vector *heat_capacity, Vector *energy) {
    __m256d low[3], high[3];
    load_four_totals(lines, at, &low[0], &low[1], &low[2]);
    load_four_totals(lines, at + 4, &high[0], &high[1], &high[2]);
    *moles = join(low[0], high[0]);
    *heat_capacity = join(low[1], high[1]);
    *energy = join(low[2], high[2]);
}

KERNEL Vector lesser(Vector a, Vector b) { return _mm512_min_pd(a, b); }
KERNEL Vector greater(Vector a, Vector b) { return _mm512_max_pd(a, b); }
KERNEL unsigned bits_of(Mask truths) { return _mm512_movepi64_mask((__m512i)truths); }

#include "common/mixing/turns_body.inc"

const TurnKernel turn_kernel_avx512 = {"avx512", take_turns, find_trace, find_bounds};
#endif
