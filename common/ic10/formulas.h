// What the instructions that only compute do. The quick loop and the general path both expand these lists.
#pragma once

#include "common/base/maths.h"
#include "common/ic10/faults.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

// X(operation, its result from the operands a, b and c)
#define FORMULAS(X)                                                                                                    \
    X(move, a)                                                                                                         \
    X(add, a + b)                                                                                                      \
    X(sub, a - b)                                                                                                      \
    X(mul, (a) * (b))                                                                                                  \
    X(div, a / b)                                                                                                      \
    X(mod, modulo(a, b))                                                                                               \
    X(pow, maths_pow(a, b))                                                                                            \
    X(abs, fabs(a))                                                                                                    \
    X(sqrt, sqrt(a))                                                                                                   \
    X(exp, maths_exp(a))                                                                                               \
    X(log, maths_log(a))                                                                                               \
    X(ceil, ceil(a))                                                                                                   \
    X(floor, floor(a))                                                                                                 \
    X(trunc, trunc(a))                                                                                                 \
    X(round, rint(a))                                                                                                  \
    X(min, lesser(a, b))                                                                                               \
    X(max, greater(a, b))                                                                                              \
    X(clamp, lesser(greater(a, b), c))                                                                                 \
    X(sgn, (a > 0) - (a < 0))                                                                                          \
    X(lerp, a + (b - a) * lesser(greater(c, 0), 1))                                                                    \
    X(sin, maths_sin(a))                                                                                               \
    X(cos, maths_cos(a))                                                                                               \
    X(tan, maths_tan(a))                                                                                               \
    X(asin, maths_asin(a))                                                                                             \
    X(acos, maths_acos(a))                                                                                             \
    X(atan, maths_atan(a))                                                                                             \
    X(atan2, maths_atan2(a, b))                                                                                        \
    X(select, a != 0 ? b : c)

// X(operation, whether it holds). Each serves the instructions that set a register and those that branch.
#define TESTS(X)                                                                                                       \
    X(eq, a == b)                                                                                                      \
    X(ne, a != b)                                                                                                      \
    X(lt, a < b)                                                                                                       \
    X(le, a <= b)                                                                                                      \
    X(gt, a > b)                                                                                                       \
    X(ge, a >= b)                                                                                                      \
    X(ap, fabs(a - b) <= tolerance(a, b, c))                                                                           \
    X(na, fabs(a - b) > tolerance(a, b, c))                                                                            \
    X(nan, isnan(a) != 0)                                                                                              \
    X(not_nan, !isnan(a))                                                                                              \
    X(always, true)

#define BIT_OPERATIONS(X) X(not ) X(and) X(or) X(xor) X(nor) X(sll) X(sra) X(srl) X(rol) X(ror) X(ext) X(ins)

// A NaN on either side spreads, unlike in fmin and fmax.
static inline double lesser(double a, double b) { return isunordered(a, b) ? NAN : a < b ? a : b; }
static inline double greater(double a, double b) { return isunordered(a, b) ? NAN : a > b ? a : b; }

static inline double tolerance(double a, double b, double share) {
    return greater(share * greater(fabs(a), fabs(b)), 0x1p-146);
}

// Exactly fmod, which is many times slower on the small whole numbers that scripts count with.
static inline double remainder_toward_zero(double a, double b) {
    if (fabs(a) < 0x1p53 && fabs(b) < 0x1p53) {
        const int64_t whole_a = (int64_t)a, whole_b = (int64_t)b;
        if (whole_b && (double)whole_a == a && (double)whole_b == b) return copysign((double)(whole_a % whole_b), a);
    }
    return fmod(a, b);
}

static inline double modulo(double a, double b) {
    const double rest = remainder_toward_zero(a, b);
    return rest < 0 ? rest + b : rest;
}

// The game's cast, as x86-64 does it: whatever does not fit becomes the most negative integer.
static inline int32_t to_int32(double value) { return value > -0x1p31 && value < 0x1p31 ? (int32_t)value : INT32_MIN; }

// Processors and compilers disagree on a NaN's sign, which no script can see and the state's hash must not.
static inline double with_plain_nan(double value) { return isnan(value) ? NAN : value; }
