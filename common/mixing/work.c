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

typedef struct {
    double least_k, most_k, most_kpa;
} Climate;

// From the extremes alone, for cells of full size. Energy bounds the pressure, whatever the gases.
static Climate rough_climate(const Extremes *extremes) {
    const double *least = extremes->common.least.lane, *most = extremes->common.most.lane;
    return (Climate){least[LANE_ENERGY] / most[LANE_HEAT_CAPACITY], most[LANE_ENERGY] / least[LANE_HEAT_CAPACITY],
                     GAS_CONSTANT / LEAST_HEAT_CAPACITY / CELL_VOLUME_L * most[LANE_ENERGY]};
}

static Climate true_climate(const Atmospheres *atmospheres, CellSpan cells, uint8_t traits) {
    double least_k = INFINITY, most_k = 0, most_k_moles_per_l = 0;
    for (uint32_t i = 0; i < cells.count; i++) {
        const double *lane = atmospheres->common[cells.ids[i]].lane;
        const double gas_l = traits & ATMOSPHERE_SMALL ? atmospheres->volumes[cells.ids[i]].gas_l : CELL_VOLUME_L;
        // One division gives both. An empty cell's temperature is NaN, which each comparison passes over.
        const Pair quotients = (Pair){lane[LANE_ENERGY], lane[LANE_MOLES]} / (Pair){lane[LANE_HEAT_CAPACITY], gas_l};
        const double k = quotients[0], k_moles_per_l = k * quotients[1];
        least_k = k < least_k ? k : least_k;
        most_k = k > most_k ? k : most_k;
        most_k_moles_per_l = k_moles_per_l > most_k_moles_per_l ? k_moles_per_l : most_k_moles_per_l;
    }
    return (Climate){least_k, most_k, GAS_CONSTANT * most_k_moles_per_l};
}

static bool may_change_phase(const World *world, SpeciesSet gases, Climate climate) {
    SpeciesSet subcritical = 0;
    FOR_EACH_BIT (gas, gases)
        subcritical |= (SpeciesSet)(climate.least_k <= world->phases.of[gas].critical_k * MARGIN) << gas;
    if (!subcritical) return false;
    return climate.least_k < MARGIN * phase_stable_above_k(&world->phases, subcritical, MARGIN * climate.most_kpa);
}

// Those of the kinds of work that the climate does not rule out.
static uint8_t work_in_climate(const World *world, uint8_t kinds, SpeciesSet gases, Climate climate) {
    uint8_t work = 0;
    if (kinds & WORK_FIRE && climate.most_k * MARGIN > fire_unlit_below_k(&world->phases, gases)) work |= WORK_FIRE;
    if (kinds & WORK_PHASE && may_change_phase(world, gases, climate)) work |= WORK_PHASE;
    if (kinds & WORK_WALLS && climate.most_kpa * MARGIN > world->least_wall_limit_kpa) work |= WORK_WALLS;
    return work;
}

uint8_t cells_work(const World *world, CellSpan cells, uint8_t traits) {
    uint8_t in_doubt = (world->rules.fire ? WORK_FIRE : 0) | (world->rules.phase_change ? WORK_PHASE : 0) |
                       (world->rules.damage ? WORK_WALLS : 0);
    if (traits & ATMOSPHERE_WET || world->tries_every_cell) return in_doubt | WORK_TRACES;
    Extremes extremes;
    find_extremes(world, cells, traits, &extremes);
    uint8_t work = extremes.has_trace ? WORK_TRACES : 0;
    const bool has_fuel = fire_is_possible(extremes.gases);
    if (traits & ATMOSPHERE_BURNING || (has_fuel && traits & ATMOSPHERE_SPARKED)) work |= in_doubt & WORK_FIRE;
    if (work & WORK_FIRE || !has_fuel) in_doubt &= (uint8_t)~WORK_FIRE;
    if (!(traits & ATMOSPHERE_SMALL))
        in_doubt = work_in_climate(world, in_doubt, extremes.gases, rough_climate(&extremes));
    if (!in_doubt) return work;
    // The rough climate is loose where cells differ in size or density.
    return work | work_in_climate(world, in_doubt, extremes.gases, true_climate(&world->atmospheres, cells, traits));
}

Findings cells_examine(const World *world, CellSpan cells, uint8_t traits) {
    if (traits & (ATMOSPHERE_RARE | ATMOSPHERE_WET)) traits = cells_traits(world, cells);
    return (Findings){traits, cells_work(world, cells, traits)};
}

bool exposed_cells_may_need(World *world, uint8_t kinds) {
    enum { MOST_EXAMINED_TOGETHER = 512 };
    const uint32_t count = world->zones.exposed_count;
    if (!count || count > MOST_EXAMINED_TOGETHER) return count;
    AtmosphereId ids[MOST_EXAMINED_TOGETHER];
    CellSpan cells = {ids, 0};
    for (const IdList *group = world->zones.exposed; group < world->zones.exposed + GROUP_COUNT; group++)
        for (uint32_t i = 0; i < group->count; i++) ids[cells.count++] = group->items[i];
    assert(cells.count == count);
    const uint8_t traits = cells_traits(world, cells);
    if (traits & ATMOSPHERE_ALIGHT) return true;
    cells_prepare(world, cells, traits);
    return cells_work(world, cells, traits) & kinds;
}

uint8_t zone_work(World *world, Zone *zone) {
    if (zone->work_is_known) return zone->work;
    cells_prepare(world, cells_of_zone(zone), zone->traits);
    zone->work = cells_work(world, cells_of_zone(zone), zone->traits);
    zone->work_is_known = true;
    return zone->work;
}
