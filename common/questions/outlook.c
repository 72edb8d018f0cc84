#include "common/questions/outlook.h"

#include "common/gas/breathing.h"
#include "common/questions/why_words.h"
#include "common/thermo/exchange.h"
#include "common/thermo/pipe_contacts.h"
#include "common/thermo/pipe_damage.h"

#include <math.h>

#define MOST_FORESEEN_K 50.0
#define LEAST_HARM_SHARE 0.01     // of its limit, for liquid or frost to be mentioned
#define FURTHEST_S (100 * 3600.0) // one tick says little about any later time

// Appends nothing unless a gap that closes at this rate is closed soon enough to tell.
static void append_when(double gap, double per_s, const char *what, Text *text) {
    if (!(gap > 0 && gap < per_s * FURTHEST_S)) return;
    text_printf(text, "; at this rate %s in ", what);
    append_duration(text, gap / per_s);
}

void append_heat_outlook(const Trend *trend, Text *text) {
    if (trend->temperature_k == 0) return;
    text_printf(text, "\n  it is at ");
    append_temperature(text, trend->temperature_k);
    const double hourly_k = 3600 * fabs(trend->k_per_s);
    if (hourly_k < 0.05 || hourly_k / 60 > MOST_FORESEEN_K) return;
    const bool is_fast = hourly_k > MOST_FORESEEN_K;
    text_printf(text, "; at this rate it is %.1f K %s in %s", is_fast ? hourly_k / 60 : hourly_k,
                trend->k_per_s < 0 ? "colder" : "warmer", is_fast ? "a minute" : "an hour");
}

void append_species_outlook(Holder which, const Trend *trend, Species species, Text *text) {
    const double moles = trend->gas.moles[species], per_s = trend->change.moles[species] / TICK_SECONDS;
    if (moles < TRACE_MOLES) {
        text_printf(text, "\n  it holds none");
        return;
    }
    text_printf(text, "\n  it holds ");
    append_figure(text, moles);
    const bool is_gas = (int)species < GAS_COUNT;
    const double kpa_per_mol = trend->gas_l > 0 ? GAS_CONSTANT * trend->temperature_k / trend->gas_l : 0;
    text_printf(text, " mol, which is ");
    append_figure(text, moles * (is_gas ? kpa_per_mol : species_table[species].litres_per_mol));
    text_printf(text, is_gas ? " kPa" : " L");
    const bool is_room = holder_kind(which) == HOLDER_ROOM;
    const SpeciesSet toxins = SPECIES_BIT(POLLUTANT) | SPECIES_BIT(METHANE);
    if (is_room && species == SPECIES_OXYGEN) {
        const double spare_kpa = moles * kpa_per_mol - LEAST_BREATHABLE_OXYGEN_KPA;
        if (spare_kpa < 0) text_printf(text, ", too little to breathe");
        append_when(spare_kpa, -per_s * kpa_per_mol, "there is too little to breathe", text);
    } else if (is_room && toxins >> species & 1) {
        const double spare_kpa = MOST_BREATHABLE_TOXIN_KPA - gas_moles_of(&trend->gas, toxins) * kpa_per_mol;
        if (spare_kpa < 0) text_printf(text, ", and the air is toxic");
        append_when(spare_kpa, per_s * kpa_per_mol, "the air is toxic", text);
    } else {
        append_when(moles, -per_s, "it is all gone", text);
    }
}

static double pressure_around_kpa(World *world, Place place) {
    const AtmosphereId around = atmosphere_around(world, place);
    return around == NO_ID ? INFINITY : atmosphere_pressure_kpa(&world->atmospheres, around);
}

// The pressure inside above which it takes damage. Infinite if it has pieces, and none of them is exposed.
static double network_bears_kpa(World *world, uint32_t pipe) {
    const PipeNetwork *network = network_with_contacts(world, pipe);
    double around_kpa = network->piece_volume_l ? INFINITY : 0;
    for (uint32_t i = 0; i < network->contacts.count; i++)
        around_kpa = fmin(around_kpa, pressure_around_kpa(world, network->contacts.items[i].place));
    return around_kpa + network_limit_kpa(world, pipe);
}

static double tank_bears_kpa(World *world, Thing *tank) {
    const double around_kpa = pressure_around_kpa(world, thing_place(world, tank));
    return (isfinite(around_kpa) ? around_kpa : 0) + tank_pressure(world, tank).limit;
}

static void append_pressure(const Trend *trend, double felt_kpa, double bears_kpa, Text *text) {
    text_printf(text, "\n  it is at ");
    append_figure(text, felt_kpa);
    text_printf(text, " kPa");
    if (!isfinite(bears_kpa)) return;
    text_printf(text, felt_kpa > bears_kpa ? ", over the %.0f kPa that it can bear" : ", and can bear %.0f kPa",
                bears_kpa);
    append_when(bears_kpa - felt_kpa, trend->kpa_per_s, "it starts to break", text);
}

static void append_other_harms(World *world, uint32_t pipe, Text *text) {
    const PipeNetwork *network = &world->pipes.items[pipe];
    if (network->burst_count)
        text_printf(text, "\n  %u of its pieces %s burst", network->burst_count,
                    network->burst_count > 1 ? "have" : "has");
    const Harm liquid = network_liquid(world, pipe), frost = network_frost(world, pipe);
    if (liquid.amount > LEAST_HARM_SHARE * liquid.limit)
        text_printf(text, "\n  liquid fills %.2f%% of it, and over %.0f%% breaks a pipe for gas", liquid.amount,
                    liquid.limit);
    if (frost.amount > LEAST_HARM_SHARE * frost.limit)
        text_printf(text, "\n  %.2f mol in it is frozen, and over %.2f mol breaks it", frost.amount, frost.limit);
}

void append_bursting_outlook(World *world, Holder which, const Trend *trend, Text *text) {
    const uint32_t index = holder_index(which);
    if (holder_kind(which) == HOLDER_PIPE) {
        const PipeNetwork *network = &world->pipes.items[index];
        const bool can_burst = world->rules.damage;
        const double bears_kpa = can_burst ? network_bears_kpa(world, index) : INFINITY;
        append_pressure(trend, gauge_pressure_kpa(world, network->atmosphere), bears_kpa, text);
        if (can_burst) append_other_harms(world, index, text);
    } else if (holder_kind(which) == HOLDER_THING) {
        Thing *vessel = thing_at(&world->things, index);
        const bool can_burst = world->rules.damage && vessel->type->traits & TRAIT(TANK) && !thing_is_burst(vessel);
        const double bears_kpa = can_burst ? tank_bears_kpa(world, vessel) : INFINITY;
        append_pressure(trend, gauge_pressure_kpa(world, vessel->atmosphere), bears_kpa, text);
        if (thing_is_burst(vessel)) text_printf(text, "\n  it has burst");
    }
}
