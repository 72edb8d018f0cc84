#include "common/questions/trend.h"

#include "common/world/rooms.h"

#include <math.h>

#define OUTSTANDING_FACTOR 1.5

void gains_add(Gains *gains, const Books *books, const FlowList *flows, const Flow *flow, Holder which) {
    const double sign = flow->to == which ? 1 : -1;
    const bool in_tick = flows == &books->last_tick_flows;
    Gas *sum = in_tick ? &gains->in_tick : &gains->since_tick;
    uint32_t amount = flow->first_amount;
    FOR_EACH_BIT (species, flow->species) sum->moles[species] += sign * flows->amounts.items[amount++];
    sum->energy_j += sign * flow->energy_j;
    if (in_tick) gains->moles_in_tick += sign * flow->moles;
}

static Sample sample_of(World *world, Holder which) {
    const uint32_t index = holder_index(which);
    if (holder_kind(which) == HOLDER_ROOM) return *room_sample(world, index);
    const AtmosphereId id = holder_kind(which) == HOLDER_PIPE ? world->pipes.items[index].atmosphere
                                                              : thing_at(&world->things, index)->atmosphere;
    Sample sample;
    atmosphere_sample(&world->atmospheres, id, &sample);
    return sample;
}

// Takes a gain back. Where that leaves less than a trace, the rest is rounding.
static Sample sample_before(const Sample *after, const Gas *gain) {
    Sample before = *after;
    gas_add_scaled(&before.gas, gain, -1);
    FOR_EACH_BIT (liquid, ALL_LIQUIDS)
        before.gas_volume_l += gain->moles[liquid] * species_table[liquid].litres_per_mol;
    before.total_moles = gas_total_moles(&before.gas);
    const double j_per_k = gas_heat_capacity(&before.gas);
    const bool is_empty = before.total_moles < TRACE_MOLES || !(j_per_k > 0);
    before.temperature_k = is_empty ? 0 : before.gas.energy_j / j_per_k;
    const double work = gas_moles_of(&before.gas, ALL_GASES) * GAS_CONSTANT * before.temperature_k;
    before.pressure_kpa = before.gas_volume_l > 0 ? work / before.gas_volume_l : 0;
    return before;
}

Trend trend_from_gains(World *world, Holder which, const Gains *gains) {
    const Sample now = sample_of(world, which);
    const Sample end = sample_before(&now, &gains->since_tick);
    const Sample start = sample_before(&end, &gains->in_tick);
    Trend trend = {.gas = end.gas,
                   .change = gains->in_tick,
                   .moles = end.total_moles,
                   .change_moles = gains->moles_in_tick,
                   .pressure_kpa = end.pressure_kpa,
                   .temperature_k = end.temperature_k,
                   .gas_l = end.gas_volume_l,
                   .start_k = start.temperature_k > 0 ? start.temperature_k : end.temperature_k,
                   .kpa_per_s = (end.pressure_kpa - start.pressure_kpa) / TICK_SECONDS};
    trend.heat_j = trend.change.energy_j - gas_heat_capacity(&trend.change) * trend.start_k;
    if (end.temperature_k > 0) {
        trend.k_per_s = (end.temperature_k - trend.start_k) / TICK_SECONDS;
        trend.kpa_per_s_by_heat = end.pressure_kpa * trend.k_per_s / end.temperature_k;
    }
    return trend;
}

Trend trend_of(World *world, Holder which) {
    Gains gains = {0};
    const FlowList *lists[] = {&world->books.last_tick_flows, &world->books.flows};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (uint32_t i = 0; i < lists[list]->count; i++) {
            const Flow *flow = &lists[list]->items[i];
            if (flow->from == which || flow->to == which) gains_add(&gains, &world->books, lists[list], flow, which);
        }
    }
    return trend_from_gains(world, which, &gains);
}

double trend_change(const Trend *trend, Measure measure) {
    if (measure < SPECIES_COUNT) return trend->change.moles[measure];
    return measure == MEASURE_HEAT ? trend->heat_j : trend->change_moles;
}

Measure trend_pressure_measure(const Trend *trend) {
    const double by_matter = trend->kpa_per_s - trend->kpa_per_s_by_heat;
    return fabs(trend->kpa_per_s_by_heat) > fabs(by_matter) ? MEASURE_HEAT : MEASURE_MOLES;
}

Measure trend_outstanding_species(const Trend *trend) {
    Measure outstanding = MEASURE_MOLES;
    double most_moles = fmax(OUTSTANDING_FACTOR * fabs(trend->change_moles), least_worth_telling(MEASURE_MOLES));
    for (Measure species = 0; species < SPECIES_COUNT; species++) {
        if (fabs(trend->change.moles[species]) <= most_moles * (1 + 1e-9)) continue; // of equals, the first
        most_moles = fabs(trend->change.moles[species]);
        outstanding = species;
    }
    return outstanding;
}
