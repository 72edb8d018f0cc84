#include "common/devices/efficiency.h"

#include "common/base/memory.h"

typedef struct {
    double x, value, slope_before, slope_after;
} Knot;

// A cubic Hermite spline, flat past its ends.
static double spline(const Knot *knots, size_t count, double x) {
    if (x <= knots[0].x) return knots[0].value;
    if (x >= knots[count - 1].x) return knots[count - 1].value;
    const Knot *left = knots;
    while (x >= left[1].x) left++;
    const Knot *right = left + 1;
    const double width = right->x - left->x;
    const double t = (x - left->x) / width, rest = 1 - t;
    const double blended = left->value + (right->value - left->value) * t * t * (3 - 2 * t);
    return blended + width * t * rest * (rest * left->slope_after - t * right->slope_before);
}

double efficiency_across(double lead_k) {
    static const Knot knots[] = {
        {-200, 0, 0, 0},
        {-100, 0.1, 0.002, 0.002},
        {0, 1, 0.000928571, 0.0005},
        {2000, 2, 0.0005, 0.0005},
    };
    return spline(knots, COUNT_OF(knots), lead_k);
}

double efficiency_at(double temperature_k) {
    static const Knot knots[] = {
        {100, 0, 0, 0},
        {223, 1, 0, 0},
        {373, 1, 0, 0},
        {600, 0.5, -0.00163934, -0.00163934},
        {800, 0.3, -0.001125, -0.001125},
        {1000, 0.05, -0.0005, -0.0005},
        {1200, 0, 0, 0},
    };
    return spline(knots, COUNT_OF(knots), temperature_k);
}
