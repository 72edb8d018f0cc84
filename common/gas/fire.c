// The formulas are in docs/rules.md. A liquid burns as its gas does, but pays its latent heat.
#include "common/gas/fire.h"

#include "common/base/maths.h"

#include <assert.h>
#include <math.h>

#define ENOUGH_MOLES 1.0
#define BURNT_AT_ONCE_MOLES 0.0003
#define GAS_FUEL_LIGHTS_K 573.15
#define ALCOHOL_LIGHTS_K 673.15
#define NITROUS_OXIDE_LOWERS_K 250.0
#define OZONE_LOWERS_K 150.0

#define WITH_LIQUID(gas) (SPECIES_BIT(gas) | SPECIES_BIT(LIQUID_##gas))
#define ANY_METHANE WITH_LIQUID(METHANE)
#define ANY_HYDROGEN WITH_LIQUID(HYDROGEN)
#define ALCOHOL SPECIES_BIT(LIQUID_ALCOHOL)
#define ANY_OXYGEN WITH_LIQUID(OXYGEN)
#define ANY_NITROUS_OXIDE WITH_LIQUID(NITROUS_OXIDE)
#define ANY_OZONE WITH_LIQUID(OZONE)
#define ANY_HYDRAZINE WITH_LIQUID(HYDRAZINE)
#define FUELS (ANY_METHANE | ANY_HYDROGEN | ALCOHOL)
#define OXIDISERS (ANY_OXYGEN | ANY_NITROUS_OXIDE | ANY_OZONE)

// For one mole of fuel.
typedef struct {
    double oxidiser_moles, heat_j;
    struct {
        Species species;
        double moles;
    } products[3];
} Reaction;

enum { BY_OXYGEN, BY_NITROUS_OXIDE, BY_OZONE, OXIDISER_KINDS };

static const Reaction methane_reactions[OXIDISER_KINDS] = {
    {0.5, 286e3, {{SPECIES_CARBON_DIOXIDE, 3}, {SPECIES_POLLUTANT, 1.5}}},
    {1, 572e3, {{SPECIES_CARBON_DIOXIDE, 2}, {SPECIES_NITROGEN, 2}}},
    {2.0 / 3, 572e3, {{SPECIES_CARBON_DIOXIDE, 2}, {SPECIES_POLLUTANT, 1}, {SPECIES_STEAM, 1.0 / 3}}},
};
static const Reaction hydrogen_reactions[OXIDISER_KINDS] = {
    {0.5, 306e3, {{SPECIES_STEAM, 1.5}}},
    {1, 612e3, {{SPECIES_STEAM, 1}, {SPECIES_NITROGEN, 1}}},
    {1.0 / 3, 612e3, {{SPECIES_STEAM, 4.0 / 3}}},
};
static const Reaction alcohol_reactions[OXIDISER_KINDS] = {
    {3, 566e3, {{SPECIES_CARBON_DIOXIDE, 8}, {SPECIES_STEAM, 2}}},
    {2, 1132e3, {{SPECIES_NITROGEN, 4}, {SPECIES_STEAM, 2}}},
    {2, 1132e3, {{SPECIES_CARBON_DIOXIDE, 1}, {SPECIES_STEAM, 3}}},
};
static const Reaction hydrazine_reaction = {0, 306e3, {{SPECIES_POLLUTANT, 4}}};

static const Reaction *reaction_of(uint64_t fuel, uint64_t oxidiser) {
    const unsigned kind = ANY_OXYGEN >> oxidiser & 1  ? BY_OXYGEN
                          : ANY_OZONE >> oxidiser & 1 ? BY_OZONE
                                                      : BY_NITROUS_OXIDE;
    if (ANY_METHANE >> fuel & 1) return &methane_reactions[kind];
    return ANY_HYDROGEN >> fuel & 1 ? &hydrogen_reactions[kind] : &alcohol_reactions[kind];
}

// What an atmosphere holds that can take part. Only the amounts of `present` are set.
typedef struct {
    SpeciesSet present;
    Gas gas;
    double oxidiser_moles, burnable_moles;
} Stock;

static inline double moles_of(const Stock *stock, SpeciesSet species_set) {
    return gas_moles_of(&stock->gas, stock->present & species_set);
}

static inline void read_stock(const Atmospheres *atmospheres, AtmosphereId id, Stock *stock) {
    stock->present = 0;
    FOR_EACH_BIT (species, atmosphere_species(atmospheres, id) & (FUELS | OXIDISERS | ANY_HYDRAZINE)) {
        stock->gas.moles[species] = atmosphere_moles(atmospheres, id, (Species)species);
        if (stock->gas.moles[species] > 0) stock->present |= 1U << species;
    }
    stock->oxidiser_moles = moles_of(stock, OXIDISERS);
    // Hydrazine needs no oxidiser.
    stock->burnable_moles =
        maths_max(moles_of(stock, ANY_HYDRAZINE), maths_min(moles_of(stock, FUELS), stock->oxidiser_moles));
}

bool fire_is_possible(SpeciesSet present) {
    return present & ANY_HYDRAZINE || (present & FUELS && present & OXIDISERS);
}

double fire_unlit_below_k(const PhaseTable *table, SpeciesSet present) {
    double lights_k = INFINITY;
    if (present & ALCOHOL) lights_k = ALCOHOL_LIGHTS_K;
    if (present & (ANY_METHANE | ANY_HYDROGEN)) lights_k = GAS_FUEL_LIGHTS_K;
    if (present & ANY_NITROUS_OXIDE)
        lights_k -= NITROUS_OXIDE_LOWERS_K;
    else if (present & ANY_OZONE)
        lights_k -= OZONE_LOWERS_K;
    return present & ANY_HYDRAZINE ? maths_min(lights_k, table->of[SPECIES_HYDRAZINE].critical_k) : lights_k;
}

static bool lights_itself(const PhaseTable *table, const Stock *stock, double k) {
    static const SpeciesSet kinds[] = {ANY_METHANE, ANY_HYDROGEN, ALCOHOL, ANY_HYDRAZINE, ANY_NITROUS_OXIDE, ANY_OZONE};
    if (k <= fire_unlit_below_k(table, stock->present)) return false;
    SpeciesSet plentiful = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (moles_of(stock, kinds[i]) > ENOUGH_MOLES) plentiful |= kinds[i];
    return k > fire_unlit_below_k(table, plentiful);
}

// Fills in `stock` if it does.
static inline bool will_burn(const PhaseTable *table, const Atmospheres *atmospheres, AtmosphereId id, Stock *stock) {
    const SpeciesSet species_set = atmosphere_species(atmospheres, id);
    if (!fire_is_possible(species_set)) return false;
    const bool lit = atmospheres->traits[id] & ATMOSPHERE_ALIGHT;
    const double k = atmosphere_temperature_k(atmospheres, id);
    if (!lit && k <= fire_unlit_below_k(table, species_set)) return false;
    read_stock(atmospheres, id, stock);
    return stock->burnable_moles >= TRACE_MOLES && (lit || lights_itself(table, stock, k));
}

bool fire_will_burn(const PhaseTable *table, const Atmospheres *atmospheres, AtmosphereId id) {
    Stock stock;
    return will_burn(table, atmospheres, id, &stock);
}

// How fast a fire burns follows `base` to the power of `exponent`.
typedef struct {
    double base, exponent;
} Pace;

static Pace pace_of(const Stock *stock, double k) {
    const double tenth = stock->oxidiser_moles / 10;
    const bool fierce = moles_of(stock, ANY_NITROUS_OXIDE) > tenth || moles_of(stock, ANY_OZONE) > tenth;
    return fierce ? (Pace){0.0025 * (k + 273.15), -1.01} : (Pace){0.002 * (k + 273.15), -1.6};
}

// The share of the fuel that goes in one tick.
static double burning_rate(const Stock *stock, double power) {
    return stock->burnable_moles < BURNT_AT_ONCE_MOLES ? 1 : 0.2 * maths_min(1, 0.05 + power);
}

typedef struct {
    const PhaseTable *table;
    Gas *change;
    SpeciesSet changed;
} Plan;

static inline void use_up(Plan *plan, uint64_t species, double moles) {
    gas_add_to_set(plan->change, &plan->changed, (Species)species, -moles);
    if (species >= GAS_COUNT) plan->change->energy_j -= moles * plan->table->of[species].latent_j_per_mol;
}

static inline void burn(Plan *plan, const Reaction *reaction, uint64_t fuel, double moles) {
    use_up(plan, fuel, moles);
    plan->change->energy_j += moles * reaction->heat_j;
    for (size_t i = 0; i < COUNT_OF(reaction->products) && reaction->products[i].moles > 0; i++)
        gas_add_to_set(plan->change, &plan->changed, reaction->products[i].species,
                       moles * reaction->products[i].moles);
}

static void burn_fuels(Plan *plan, const Stock *stock, double rate) {
    double enough_for[SPECIES_COUNT]; // the share of all the fuel that each oxidiser could burn by itself
    double enough_in_all = 0;
    FOR_EACH_BIT (oxidiser, stock->present & OXIDISERS) {
        double needed = 0;
        FOR_EACH_BIT (fuel, stock->present & FUELS)
            needed += stock->gas.moles[fuel] * reaction_of(fuel, oxidiser)->oxidiser_moles;
        enough_for[oxidiser] = maths_min(1, stock->gas.moles[oxidiser] / needed);
        enough_in_all += enough_for[oxidiser];
    }
    FOR_EACH_BIT (oxidiser, stock->present & OXIDISERS) {
        const double share = rate * enough_for[oxidiser] / maths_max(1, enough_in_all);
        FOR_EACH_BIT (fuel, stock->present & FUELS) {
            const Reaction *reaction = reaction_of(fuel, oxidiser);
            const double moles = stock->gas.moles[fuel] * share;
            burn(plan, reaction, fuel, moles);
            use_up(plan, oxidiser, moles * reaction->oxidiser_moles);
        }
    }
}

static inline FirePlan plan_at_rate(const PhaseTable *table, const Stock *stock, double rate, Gas *change) {
    Plan plan = {table, change, 0};
    change->energy_j = 0;
    FOR_EACH_BIT (species, stock->present & ANY_HYDRAZINE)
        burn(&plan, &hydrazine_reaction, species, rate * stock->gas.moles[species]);
    if (stock->present & FUELS) burn_fuels(&plan, stock, rate);
    // When all of a species burns, the sum of its parts can round to a little more than there is.
    FOR_EACH_BIT (species, stock->present & plan.changed)
        change->moles[species] = maths_max(change->moles[species], -stock->gas.moles[species]);
    return (FirePlan){plan.changed, stock->burnable_moles > ENOUGH_MOLES};
}

// A plan is one long chain of dependent steps. Taking each step for all of them lets the processor overlap the chains.
void fire_plan(const PhaseTable *table, const Atmospheres *atmospheres, const AtmosphereId *ids, uint32_t count,
               FirePlan *plans, Gas *changes) {
    assert(count <= FIRES_PLANNED_TOGETHER);
    Stock stocks[FIRES_PLANNED_TOGETHER];
    Pace paces[FIRES_PLANNED_TOGETHER];
    double logs[FIRES_PLANNED_TOGETHER], powers[FIRES_PLANNED_TOGETHER];
    uint32_t burning = 0;
    for (uint32_t i = 0; i < count; i++) {
        plans[i] = (FirePlan){0};
        if (!will_burn(table, atmospheres, ids[i], &stocks[i])) continue;
        burning |= 1U << i;
        paces[i] = pace_of(&stocks[i], atmosphere_temperature_k(atmospheres, ids[i]));
    }
    FOR_EACH_BIT (i, burning) logs[i] = maths_quick_log(paces[i].base);
    FOR_EACH_BIT (i, burning) powers[i] = maths_exp(paces[i].exponent * logs[i]);
    FOR_EACH_BIT (i, burning)
        plans[i] = plan_at_rate(table, &stocks[i], burning_rate(&stocks[i], powers[i]), &changes[i]);
}

FirePlan fire_plan_share(const PhaseTable *table, const Atmospheres *atmospheres, AtmosphereId id, double share,
                         Gas *change) {
    Stock stock;
    read_stock(atmospheres, id, &stock);
    return stock.burnable_moles >= TRACE_MOLES ? plan_at_rate(table, &stock, share, change) : (FirePlan){0};
}
