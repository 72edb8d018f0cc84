#include "common/mixing/work.h"

#include "common/base/maths.h"
#include "common/gas/fire.h"

#include <math.h>

#define LEAST_HEAT_CAPACITY 20.4 // of any gas, in J/mol/K
#define MARGIN (1 + 1e-9)        // far more than the rounding of a bound

uint8_t cells_traits(const World *world, CellSpan cells) {
    const Atmospheres *atmospheres = &world->atmospheres;
    unsigned traits = 0;
    for (uint32_t i = 0; i < cells.count; i++) {
        const AtmosphereId id = cells.ids[i];
        traits |= atmospheres->traits[id] & ~(unsigned)ATMOSPHERE_RARE;
        if (!(atmospheres->traits[id] & ~traits & ATMOSPHERE_RARE)) continue;
        for (int lane = 0; lane < LINE_LANES; lane++)
            traits |= atmospheres->rare[id].lane[lane] != 0 ? ATMOSPHERE_RARE : 0;
    }
    return (uint8_t)traits;
}

void cells_prepare(World *world, CellSpan cells, uint8_t traits) {
    if (!(traits & ATMOSPHERE_RARE)) return;
    for (uint32_t i = 0; i < cells.count; i++) atmosphere_use_rare_line(&world->atmospheres, cells.ids[i]);
}

// What is known of a set of dry cells. Empty ones count for nothing.
typedef struct {
    LineBounds common;
    SpeciesSet gases;
    bool has_trace;
} Extremes;

static void find_extremes(const World *world, CellSpan cells, uint8_t traits, Extremes *found) {
    const Atmospheres *atmospheres = &world->atmospheres;
    LineBounds rare;
    world->kernel->find_bounds(atmospheres->common, cells.ids, cells.count, &found->common);
    if (traits & ATMOSPHERE_RARE) world->kernel->find_bounds(atmospheres->rare, cells.ids, cells.count, &rare);
    found->gases = 0;
    found->has_trace = false;
    FOR_EACH_BIT (gas, traits & ATMOSPHERE_RARE ? atmospheres->known_gases : atmospheres->common_gases) {
        const LineBounds *bounds = atmospheres->lane_of[gas] < LINE_LANES ? &found->common : &rare;
        const unsigned lane = atmospheres->lane_of[gas] % LINE_LANES;
        found->gases |= (SpeciesSet)(bounds->most.lane[lane] > 0) << gas;
        found->has_trace |= bounds->least.lane[lane] < TRACE_MOLES;
    }
}

static bool may_burn(const World *world, const Extremes *extremes, uint8_t traits) {
    if (traits & ATMOSPHERE_BURNING) return true;
    if (!fire_is_possible(extremes->gases)) return false;
    const double most_k = extremes->common.most.lane[LANE_ENERGY] / extremes->common.least.lane[LANE_HEAT_CAPACITY];
    return traits & ATMOSPHERE_SPARKED || most_k * MARGIN > fire_unlit_below_k(&world->phases, extremes->gases);
}

// `most_j_per_l` is of energy, which bounds the pressure whatever the gases.
static double pressure_bound_kpa(double most_j_per_l) {
    return MARGIN * GAS_CONSTANT / LEAST_HEAT_CAPACITY * most_j_per_l;
}

static bool may_change_phase_within(const World *world, SpeciesSet gases, double least_k, double most_j_per_l) {
    SpeciesSet subcritical = 0;
    FOR_EACH_BIT (gas, gases) subcritical |= (SpeciesSet)(least_k <= world->phases.of[gas].critical_k * MARGIN) << gas;
    if (!subcritical) return false;
    const double most_kpa = pressure_bound_kpa(most_j_per_l);
    return least_k < MARGIN * phase_stable_above_k(&world->phases, subcritical, most_kpa);
}

static bool may_change_phase(const World *world, CellSpan cells, const Extremes *extremes, uint8_t traits) {
    const double *least = extremes->common.least.lane, *most = extremes->common.most.lane;
    double most_j_per_l = most[LANE_ENERGY] * (1 / CELL_VOLUME_L);
    if (!(traits & ATMOSPHERE_SMALL) &&
        !may_change_phase_within(world, extremes->gases, least[LANE_ENERGY] / most[LANE_HEAT_CAPACITY], most_j_per_l))
        return false;
    // Those bounds are loose where cells differ in size or density, so find the true ones.
    const Atmospheres *atmospheres = &world->atmospheres;
    double least_k = INFINITY;
    for (uint32_t i = 0; i < cells.count; i++) {
        const double *lane = atmospheres->common[cells.ids[i]].lane;
        // One division gives both. An empty cell's temperature is NaN, which is passed over.
        const double gas_l = traits & ATMOSPHERE_SMALL ? atmospheres->volumes[cells.ids[i]].gas_l : CELL_VOLUME_L;
        const Pair quotients = lane[LANE_ENERGY] / (Pair){lane[LANE_HEAT_CAPACITY], gas_l};
        least_k = quotients[0] < least_k ? quotients[0] : least_k;
        most_j_per_l = maths_max(most_j_per_l, quotients[1]);
    }
    return may_change_phase_within(world, extremes->gases, least_k, most_j_per_l);
}

static bool may_strain_walls(const World *world, const Extremes *extremes, uint8_t traits) {
    const double most_j_per_l = extremes->common.most.lane[LANE_ENERGY] / CELL_VOLUME_L;
    return traits & ATMOSPHERE_SMALL || pressure_bound_kpa(most_j_per_l) > world->least_wall_limit_kpa;
}

uint8_t cells_work(const World *world, CellSpan cells, uint8_t traits) {
    const uint8_t possible = WORK_TRACES | (world->rules.fire ? WORK_FIRE : 0) |
                             (world->rules.phase_change ? WORK_PHASE : 0) | (world->rules.damage ? WORK_WALLS : 0);
    if (traits & ATMOSPHERE_WET || world->tries_every_cell) return possible;
    Extremes extremes;
    find_extremes(world, cells, traits, &extremes);
    uint8_t work = extremes.has_trace ? WORK_TRACES : 0;
    if (possible & WORK_FIRE && may_burn(world, &extremes, traits)) work |= WORK_FIRE;
    if (possible & WORK_PHASE && may_change_phase(world, cells, &extremes, traits)) work |= WORK_PHASE;
    if (possible & WORK_WALLS && may_strain_walls(world, &extremes, traits)) work |= WORK_WALLS;
    return work;
}

Findings cells_examine(const World *world, CellSpan cells, uint8_t traits) {
    if (traits & (ATMOSPHERE_RARE | ATMOSPHERE_WET)) traits = cells_traits(world, cells);
    return (Findings){traits, cells_work(world, cells, traits)};
}

uint8_t zone_work(World *world, Zone *zone) {
    if (zone->work_is_known) return zone->work;
    cells_prepare(world, cells_of_zone(zone), zone->traits);
    zone->work = cells_work(world, cells_of_zone(zone), zone->traits);
    zone->work_is_known = true;
    return zone->work;
}
