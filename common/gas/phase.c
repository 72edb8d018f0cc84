// The formulas are in docs/rules.md. Each curve is a * T^b, taken here as exp(log a + b * log T): that is a quarter of
// the cost of a power, and one logarithm serves every species. Comparisons rule out most species before either.
#include "common/gas/phase.h"

#include "common/base/maths.h"

#define LEAST_FREEZING_KPA 6.3
#define FEW_MOLES 0.1
#define EVAPORATING_K_PER_SHORTFALL 10.0
#define EVAPORATING_K_NEAR_FREEZING 0.5

static const struct {
    double a, b, freezing_kpa, critical_kpa, latent_j_per_mol, fixed_freezing_k;
    Species liquid, gas;
    bool reversible;
} rows[] = {
#define PHASE(liquid, gas, reversible, ...) {__VA_ARGS__, SPECIES_##liquid, SPECIES_##gas, reversible},
#include "common/gas/phases.def"
#undef PHASE
};
_Static_assert(COUNT_OF(rows) == LIQUID_COUNT, "every liquid has a row");

static double curve_k(const Phase *phase, double log_kpa) { return maths_exp((log_kpa - phase->log_a) / phase->b); }

void phase_table_fill(PhaseTable *table) {
    *table = (PhaseTable){0};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Phase phase = {.freezing_k = rows[i].fixed_freezing_k,
                       .freezing_kpa = rows[i].freezing_kpa,
                       .critical_kpa = rows[i].critical_kpa,
                       .latent_j_per_mol = rows[i].latent_j_per_mol,
                       .log_a = maths_log(rows[i].a),
                       .b = rows[i].b,
                       .gas = rows[i].gas,
                       .liquid = rows[i].liquid,
                       .reversible = rows[i].reversible};
        if (phase.freezing_k == 0) phase.freezing_k = curve_k(&phase, maths_log(phase.freezing_kpa));
        phase.critical_k = curve_k(&phase, maths_log(phase.critical_kpa));
        table->of[phase.liquid] = phase;
        if (phase.reversible) table->of[phase.gas] = phase;
    }
}

// The atmosphere as it stands before any species changes.
typedef struct {
    double kpa, k, gas_l;
    double log_kpa, log_k;
} Conditions;

static double boiling_k(const Phase *phase, double kpa, double log_kpa) {
    if (kpa <= phase->freezing_kpa) return phase->freezing_k;
    if (kpa >= phase->critical_kpa) return phase->critical_k;
    return maths_clamp(curve_k(phase, log_kpa), phase->freezing_k, phase->critical_k);
}

static double vapour_kpa(const Phase *phase, const Conditions *now) {
    if (now->k >= phase->freezing_k)
        return maths_clamp(maths_exp(phase->log_a + phase->b * now->log_k), phase->freezing_kpa, phase->critical_kpa);
    const double warmth = maths_max(0, 2 * now->k / phase->freezing_k - 1);
    return LEAST_FREEZING_KPA + (phase->freezing_kpa - LEAST_FREEZING_KPA) * warmth;
}

// A tick does only a part of what the temperature would allow.
static double tick_share(double possible_moles) { return possible_moles < FEW_MOLES ? 0.5 : 0.1; }

static double condensing_moles(const Phase *phase, const Conditions *now, double boils_at_k, double moles) {
    if (moles < TRACE_MOLES || now->kpa < phase->freezing_kpa || now->k >= boils_at_k) return 0;
    const double heat_j = moles * species_table[phase->gas].heat_capacity * (boils_at_k - now->k);
    const double possible = maths_min(moles, heat_j / phase->latent_j_per_mol);
    if (possible < TRACE_MOLES && moles > FEW_MOLES) return 0;
    return possible * tick_share(possible);
}

static double evaporating_moles(const Phase *phase, const Conditions *now, double boils_at_k, double moles) {
    if (moles < TRACE_MOLES) return 0;
    const double shortfall_kpa = vapour_kpa(phase, now) - now->kpa;
    const double coldest_k = phase->freezing_k / 2;
    double drop_k = now->k - boils_at_k;
    if (drop_k <= 0) {
        if (shortfall_kpa < 0 || now->k <= coldest_k) return 0;
        drop_k = maths_min(EVAPORATING_K_PER_SHORTFALL * shortfall_kpa / phase->freezing_kpa, now->k - coldest_k);
    }
    if (now->k > coldest_k + 1 && now->k < phase->freezing_k + 1) drop_k = EVAPORATING_K_NEAR_FREEZING;
    double most = moles;
    if (now->k > phase->critical_k)
        drop_k = maths_max(drop_k, now->k - phase->critical_k);
    else if (shortfall_kpa > 0)
        most = maths_min(moles, shortfall_kpa * now->gas_l / (GAS_CONSTANT * now->k));
    const double possible = moles * species_table[phase->liquid].heat_capacity * drop_k / phase->latent_j_per_mol;
    if (possible < TRACE_MOLES && moles >= FEW_MOLES) return 0;
    return maths_min(possible, most) * tick_share(possible);
}

// The liquids that are present, and those of the gases that are cold and dense enough that they might condense.
static SpeciesSet liquids_to_try(const PhaseTable *table, const Atmospheres *atmospheres, AtmosphereId id,
                                 const Conditions *now) {
    SpeciesSet liquids = atmosphere_liquids(atmospheres, id).species;
    FOR_EACH_BIT (gas, atmospheres->known_gases) {
        const Phase *phase = &table->of[gas];
        if (now->k >= phase->critical_k || now->kpa < phase->freezing_kpa) continue;
        if (atmosphere_moles(atmospheres, id, (Species)gas) >= TRACE_MOLES) liquids |= 1U << phase->liquid;
    }
    return liquids;
}

// The heat capacity that a mole loses by evaporating takes its energy along, except where polluted water becomes steam.
static double extra_evaporating_j_per_mol(const Phase *phase, double k) {
    if (phase->liquid == SPECIES_POLLUTED_WATER) return 0;
    return k * (species_table[phase->liquid].heat_capacity - species_table[phase->gas].heat_capacity);
}

SpeciesSet phase_plan(const PhaseTable *table, const Atmospheres *atmospheres, AtmosphereId id, Gas *change) {
    Conditions now = {.kpa = atmosphere_pressure_kpa(atmospheres, id), .k = atmosphere_temperature_k(atmospheres, id)};
    const SpeciesSet liquids = liquids_to_try(table, atmospheres, id, &now);
    if (!liquids) return 0;
    now.gas_l = atmospheres->volumes[id].gas_l;
    now.log_kpa = maths_quick_log(now.kpa);
    if (atmospheres->traits[id] & ATMOSPHERE_WET) now.log_k = maths_quick_log(now.k); // only evaporating reads it
    SpeciesSet changed = 0;
    change->energy_j = 0;
    FOR_EACH_BIT (liquid, liquids) {
        const Phase *phase = &table->of[liquid];
        const double boils_at_k = boiling_k(phase, now.kpa, now.log_kpa);
        const double gas_moles = phase->reversible ? atmosphere_moles(atmospheres, id, phase->gas) : 0;
        const double condensed = condensing_moles(phase, &now, boils_at_k, gas_moles);
        const double evaporated =
            evaporating_moles(phase, &now, boils_at_k, atmosphere_moles(atmospheres, id, phase->liquid));
        if (condensed == evaporated) continue;
        const double to_gas = evaporated - condensed;
        gas_add_to_set(change, &changed, phase->gas, to_gas);
        gas_add_to_set(change, &changed, phase->liquid, -to_gas);
        change->energy_j -= to_gas * (phase->latent_j_per_mol + extra_evaporating_j_per_mol(phase, now.k));
    }
    return changed;
}

SpeciesSet phase_frozen(const PhaseTable *table, const Atmospheres *atmospheres, AtmosphereId id) {
    const double k = atmosphere_temperature_k(atmospheres, id);
    SpeciesSet frozen = 0;
    FOR_EACH_BIT (species, atmosphere_species(atmospheres, id) & ~SPECIES_BIT(HELIUM))
        if (k <= table->of[species].freezing_k && atmosphere_moles(atmospheres, id, (Species)species) > 0)
            frozen |= 1U << species;
    if (frozen & ALL_GASES && atmosphere_pressure_kpa(atmospheres, id) < LEAST_FREEZING_KPA) frozen &= ALL_LIQUIDS;
    return frozen;
}

double phase_stable_above_k(const PhaseTable *table, SpeciesSet gases, double most_kpa) {
    if (most_kpa < LEAST_FREEZING_KPA) return 0;
    const double log_kpa = maths_quick_log(most_kpa);
    double stable_k = 0;
    FOR_EACH_BIT (gas, gases) {
        const Phase *phase = &table->of[gas];
        if (phase->critical_k > stable_k) stable_k = maths_max(stable_k, boiling_k(phase, most_kpa, log_kpa));
    }
    return stable_k;
}
