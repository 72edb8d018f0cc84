// The turn in 128-bit vectors, which every 64-bit processor has, and the choice among the kernels.
#include "common/mixing/turns.h"

#define WIDTH 2
#define KERNEL_ENTRY static
#define KERNEL static inline __attribute__((always_inline))
typedef double Vector __attribute__((vector_size(16)));
typedef int64_t Mask __attribute__((vector_size(16)));

KERNEL void load_totals(Line *lines, const LineOffset at[WIDTH], Vector *moles, Vector *heat_capacity, Vector *energy) {
    const double *a = line_at(lines, at[0])->lane, *b = line_at(lines, at[1])->lane;
    *moles = (Vector){a[LANE_MOLES], b[LANE_MOLES]};
    *heat_capacity = (Vector){a[LANE_HEAT_CAPACITY], b[LANE_HEAT_CAPACITY]};
    *energy = (Vector){a[LANE_ENERGY], b[LANE_ENERGY]};
}

KERNEL Vector lesser(Vector a, Vector b) { return (Vector)(((Mask)a & (a < b)) | ((Mask)b & ~(a < b))); }
KERNEL Vector greater(Vector a, Vector b) { return (Vector)(((Mask)a & (a > b)) | ((Mask)b & ~(a > b))); }
KERNEL unsigned bits_of(Mask truths) { return (unsigned)((truths[0] & 1) | (truths[1] & 2)); }

#include "common/mixing/turns_body.inc"

const TurnKernel turn_kernel_portable = {"portable", take_turns, find_trace, find_bounds};
