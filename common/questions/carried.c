#include "common/questions/carried.h"

#include "common/base/text.h"

#include <strings.h>

const char *measure_name(Measure measure) {
    static const char *const names[] = {"moles", "heat", "pressure"};
    return measure < SPECIES_COUNT ? species_table[measure].name : names[measure - SPECIES_COUNT];
}

bool measure_find(const char *word, Measure *measure, Error *error) {
    *measure = MEASURE_MOLES;
    if (!word) return true;
    Species species;
    if (species_find(word, &species, NULL)) {
        *measure = (Measure)species;
        return true;
    }
    Nearest nearest = {.typed = word};
    for (*measure = 0; *measure <= MEASURE_PRESSURE; ++*measure) {
        if (!strcasecmp(word, measure_name(*measure))) return true;
        nearest_offer(&nearest, measure_name(*measure));
    }
    return failure(error, ERROR_BAD_REQUEST,
                   "\"of\" is heat, pressure, moles or a species such as oxygen, not \"%.80s\"%s", word,
                   nearest_hint(&nearest));
}

void carried_add_flow(Carried *sum, const FlowList *flows, const Flow *flow, double factor, double target_k) {
    double known_moles = 0, j_per_k = 0;
    uint32_t amount = flow->first_amount;
    FOR_EACH_BIT (species, flow->species) {
        const double moles = flows->amounts.items[amount++];
        sum->parts[species] += factor * moles;
        known_moles += moles;
        j_per_k += moles * species_table[species].heat_capacity;
    }
    sum->parts[PART_UNKNOWN_MOLES] += factor * (flow->moles - known_moles);
    sum->parts[PART_HEAT] += factor * (flow->energy_j - j_per_k * target_k);
}

void carried_add(Carried *sum, const Carried *added, double factor) {
    for (int part = 0; part < PART_COUNT; part++) sum->parts[part] += factor * added->parts[part];
}

double carried_measure(const Carried *carried, Measure measure) {
    assert(measure != MEASURE_PRESSURE);
    if (measure != MEASURE_MOLES) return carried->parts[measure == MEASURE_HEAT ? PART_HEAT : measure];
    double moles = 0;
    for (int part = 0; part <= PART_UNKNOWN_MOLES; part++) moles += carried->parts[part];
    return moles;
}

double flow_measure(const FlowList *flows, const Flow *flow, Measure measure, double target_k) {
    if (measure == MEASURE_MOLES) return flow->moles;
    Carried carried = {0};
    carried_add_flow(&carried, flows, flow, 1, target_k);
    return carried_measure(&carried, measure);
}

Gas carried_gas(const Carried *carried, double target_k) {
    Gas gas;
    for (int species = 0; species < SPECIES_COUNT; species++) gas.moles[species] = carried->parts[species];
    gas.energy_j = carried->parts[PART_HEAT] + gas_heat_capacity(&gas) * target_k;
    return gas;
}
