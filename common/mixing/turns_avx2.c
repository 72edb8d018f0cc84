#ifdef __x86_64__
#include "common/mixing/x86_totals.h"

#define WIDTH 4
#define KERNEL_ENTRY static __attribute__((target("avx2")))
#define KERNEL KERNEL_ENTRY inline __attribute__((always_inline))
typedef __m256d Vector;
typedef int64_t Mask __attribute__((vector_size(32)));

#define load_totals load_four_totals
KERNEL Vector lesser(Vector a, Vector b) { return _mm256_min_pd(a, b); }
KERNEL Vector greater(Vector a, Vector b) { return _mm256_max_pd(a, b); }
KERNEL unsigned bits_of(Mask truths) { return (unsigned)_mm256_movemask_pd((Vector)truths); }

#include "common/mixing/turns_body.inc"

const TurnKernel turn_kernel_avx2 = {"avx2", take_turns, find_trace, find_bounds};
#endif
