// The curve f of docs/rules.md: how fast something radiates, from how much warmer it is than its surroundings.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAX_RADIATION_KNOTS = 16 };
#define LEAST_KNOT 1e-3
#define MOST_KNOT 1e9

typedef struct {
    double excess_k, rate;
    double exponent; // of the power law from here to the next knot
} RadiationKnot;

typedef struct {
    RadiationKnot knots[MAX_RADIATION_KNOTS];
    uint32_t count;
    bool is_custom; // only then is it saved
} RadiationCurve;

RadiationCurve radiation_curve_default(void);

// False, with nothing changed, if the curve is full, a figure is out of range, or the knot is not past the last one.
bool radiation_curve_add(RadiationCurve *curve, double excess_k, double rate);

double radiation_rate(const RadiationCurve *curve, double excess_k);
