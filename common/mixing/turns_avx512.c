#ifdef __x86_64__
#include "common/mixing/turns.h"

#include <immintrin.h>

#define WIDTH 8
#define KERNEL_ENTRY static __attribute__((target("avx512f,avx512dq")))
#define KERNEL KERNEL_ENTRY inline __attribute__((always_inline))
typedef __m512d Vector;
typedef int64_t Mask __attribute__((vector_size(64)));

// The first four lanes of one line, then those of another.
KERNEL Vector load_halves(Line *lines, LineOffset low, LineOffset high) {
    const __m512d first = _mm512_castpd256_pd512(_mm256_load_pd(line_at(lines, low)->lane));
    return _mm512_insertf64x4(first, _mm256_load_pd(line_at(lines, high)->lane), 1);
}

// Turns the first three lanes of eight lines on their side.
KERNEL void load_totals(Line *lines, const LineOffset at[WIDTH], Vector *moles, Vector *heat_capacity, Vector *energy) {
    const Vector a = load_halves(lines, at[0], at[2]), b = load_halves(lines, at[1], at[3]);
    const Vector c = load_halves(lines, at[4], at[6]), d = load_halves(lines, at[5], at[7]);
    const Vector low = _mm512_unpacklo_pd(a, b), high = _mm512_unpacklo_pd(c, d);
    enum { EVEN_PAIRS = _MM_SHUFFLE(2, 0, 2, 0), ODD_PAIRS = _MM_SHUFFLE(3, 1, 3, 1) };
    *moles = _mm512_shuffle_f64x2(low, high, EVEN_PAIRS);
    *energy = _mm512_shuffle_f64x2(low, high, ODD_PAIRS);
    *heat_capacity = _mm512_shuffle_f64x2(_mm512_unpackhi_pd(a, b), _mm512_unpackhi_pd(c, d), EVEN_PAIRS);
}

KERNEL Vector lesser(Vector a, Vector b) { return _mm512_min_pd(a, b); }
KERNEL Vector greater(Vector a, Vector b) { return _mm512_max_pd(a, b); }
KERNEL unsigned bits_of(Mask truths) { return _mm512_movepi64_mask((__m512i)truths); }

#include "common/mixing/turns_body.inc"

const TurnKernel turn_kernel_avx512 = {"avx512", take_turns, find_trace, find_bounds};
#endif
