#include "common/gas/radiation_curve.h"

#include "common/base/maths.h"

#include <assert.h>

RadiationCurve radiation_curve_default(void) {
    RadiationCurve curve = {0};
    radiation_curve_add(&curve, 325, 710);
    radiation_curve_add(&curve, 352, 1060);
    radiation_curve_add(&curve, 406, 1890);
    radiation_curve_add(&curve, 486, 3380);
    radiation_curve_add(&curve, 2300, 220000);
    return curve;
}

static bool is_in_range(double figure) { return figure >= LEAST_KNOT && figure <= MOST_KNOT; }

bool radiation_curve_add(RadiationCurve *curve, double excess_k, double rate) {
    if (curve->count == MAX_RADIATION_KNOTS || !is_in_range(excess_k) || !is_in_range(rate)) return false;
    if (curve->count) {
        RadiationKnot *last = &curve->knots[curve->count - 1];
        if (!(excess_k / last->excess_k > 1)) return false;
        last->exponent = maths_log(rate / last->rate) / maths_log(excess_k / last->excess_k);
    }
    curve->knots[curve->count] = (RadiationKnot){excess_k, rate, 0};
    curve->count++;
    return true;
}

double radiation_rate(const RadiationCurve *curve, double excess_k) {
    assert(curve->count);
    if (excess_k <= 0) return 0;
    const RadiationKnot *knot = curve->knots;
    if (excess_k < knot->excess_k) {
        const double ratio = excess_k / knot->excess_k;
        return knot->rate * (ratio * ratio) * (ratio * ratio);
    }
    const RadiationKnot *last = &curve->knots[curve->count - 1];
    if (excess_k >= last->excess_k) return last->rate;
    while (excess_k >= knot[1].excess_k) knot++;
    return knot->rate * maths_exp(knot->exponent * maths_quick_log(excess_k / knot->excess_k));
}
