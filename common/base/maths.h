// Powers, logarithms and angles that give the same bits on every processor. The C library's do not, so nothing that
// reaches the world's state may use them. These are SLEEF's deterministic functions, good to one unit in the last
// place. They are slow beside a comparison, so rule out the common cases first.
#pragma once

#define MATHS_PI 3.14159265358979323846

__attribute__((const)) double maths_pow(double base, double exponent);
__attribute__((const)) double maths_exp(double x);
__attribute__((const)) double maths_log(double x);
__attribute__((const)) double maths_log2(double x);
__attribute__((const)) double maths_log10(double x);

// Angles are in radians.
__attribute__((const)) double maths_sin(double angle);
__attribute__((const)) double maths_cos(double angle);
__attribute__((const)) double maths_tan(double angle);
__attribute__((const)) double maths_asin(double x);
__attribute__((const)) double maths_acos(double x);
__attribute__((const)) double maths_atan(double x);
__attribute__((const)) double maths_atan2(double y, double x);

// Good to 3.5 units in the last place and twice as fast, for rules that run on every cell or network.
__attribute__((const)) double maths_quick_log(double x);

// Unlike fmin and fmax, these are never calls. They are for numbers that cannot be NaN.
static inline double maths_min(double a, double b) { return a < b ? a : b; }
static inline double maths_max(double a, double b) { return a > b ? a : b; }
static inline double maths_clamp(double value, double least, double most) {
    return maths_min(maths_max(value, least), most);
}
