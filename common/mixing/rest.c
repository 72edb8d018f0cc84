#include "common/mixing/rest.h"

#include "common/mixing/liquids.h"

// Between the least and the greatest density of each gas, and of energy. No cell can be further than this from
// where its turns would have taken it.
#define REST_TOLERANCE 1e-10

typedef struct {
    Line least, most;
} Range;

static bool lies_within(const Range *range, const Line *line, double factor) {
    PairMask outside = {0};
#pragma GCC unroll 4
    for (int i = 0; i < LINE_LANES; i += 2) {
        const Pair density = pair_at(line->lane + i) * factor;
        outside |= (density < pair_at(range->least.lane + i)) | (density > pair_at(range->most.lane + i));
    }
    return !(outside[0] | outside[1]);
}

static bool widen(Range *range, const Line *line, double factor) {
    int apart = 0;
    for (int i = 0; i < LINE_LANES; i++) {
        const double density = line->lane[i] * factor;
        range->least.lane[i] = density < range->least.lane[i] ? density : range->least.lane[i];
        range->most.lane[i] = density > range->most.lane[i] ? density : range->most.lane[i];
        apart |= range->most.lane[i] > range->least.lane[i] * (1 + REST_TOLERANCE);
    }
    return !apart;
}

static bool lines_are_uniform(const Atmospheres *atmospheres, const Line *lines, Zone *zone) {
    const bool uneven = zone->traits & (ATMOSPHERE_SMALL | ATMOSPHERE_WET);
    Range range;
    for (uint32_t seen = 0, at = zone->witness; seen < zone->count; seen++, at = at + 1 < zone->count ? at + 1 : 0) {
        const AtmosphereId id = zone->cells[at];
        const double factor = uneven ? CELL_VOLUME_L / atmospheres->volumes[id].gas_l : 1;
        if (!seen) range = (Range){line_scaled(&lines[id], factor), line_scaled(&lines[id], factor)};
        if (lies_within(&range, &lines[id], factor) || widen(&range, &lines[id], factor)) continue;
        zone->witness = at ? at - 1 : zone->count - 1;
        return false;
    }
    return true;
}

bool zone_is_at_rest(World *world, Zone *zone) {
    const Atmospheres *atmospheres = &world->atmospheres;
    if (zone->count == 1) return true;
    if (!lines_are_uniform(atmospheres, atmospheres->common, zone)) return false;
    if (zone->traits & ATMOSPHERE_RARE && !lines_are_uniform(atmospheres, atmospheres->rare, zone)) return false;
    for (uint32_t i = 0; zone->traits & ATMOSPHERE_WET && i < zone->count; i++)
        if (!liquid_is_at_rest(world, zone->cells[i])) return false;
    return true;
}
