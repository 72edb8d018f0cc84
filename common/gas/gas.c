#include "common/gas/gas.h"

#include "common/base/bounds.h"
#include "common/base/text.h"

#include <strings.h>

SpeciesSet gas_species(const Gas *gas) {
    SpeciesSet present = 0;
    for (int species = 0; species < SPECIES_COUNT; species++)
        present |= (SpeciesSet)(gas->moles[species] != 0) << species;
    return present;
}

double gas_total_moles(const Gas *gas) { return gas_moles_of(gas, ALL_SPECIES); }

double gas_heat_capacity(const Gas *gas) {
    double total = 0;
    for (int species = 0; species < SPECIES_COUNT; species++)
        total += gas->moles[species] * species_table[species].heat_capacity;
    return total;
}

void gas_add_scaled(Gas *restrict into, const Gas *restrict added, double factor) {
    for (int species = 0; species < SPECIES_COUNT; species++) into->moles[species] += added->moles[species] * factor;
    into->energy_j += added->energy_j * factor;
}

GasSpec gas_spec_air(void) {
    return (GasSpec){.kind = GAS_BY_PRESSURE,
                     .pressure_kpa = ONE_ATMOSPHERE_KPA,
                     .temperature_k = ROOM_TEMPERATURE_K,
                     .amounts = {[SPECIES_OXYGEN] = 0.21, [SPECIES_NITROGEN] = 0.79}};
}

Gas gas_from_spec(const GasSpec *spec, double volume_l, const Gas *planet) {
    Gas gas = {0};
    if (spec->kind == GAS_PLANET) gas_add_scaled(&gas, planet, volume_l / CELL_VOLUME_L);
    if (spec->kind == GAS_VACUUM || spec->kind == GAS_PLANET) return gas;
    for (int species = 0; species < SPECIES_COUNT; species++) gas.moles[species] = spec->amounts[species];
    const double shares = gas_total_moles(&gas);
    if (spec->kind == GAS_BY_PRESSURE && shares > 0) {
        const double moles = spec->pressure_kpa * volume_l / (GAS_CONSTANT * spec->temperature_k);
        for (int species = 0; species < GAS_COUNT; species++) gas.moles[species] = gas.moles[species] / shares * moles;
    }
    gas.energy_j = gas_heat_capacity(&gas) * spec->temperature_k;
    return gas;
}

bool gas_spec_check(const GasSpec *spec, double volume_l, Error *error) {
    if (spec->kind != GAS_BY_PRESSURE) return true;
    const double moles = spec->pressure_kpa * volume_l / (GAS_CONSTANT * spec->temperature_k);
    if (moles <= MAX_MOLES) return true;
    return failure_at_key(error, ERROR_LIMIT, "gas", "%g kPa in %g L is %g mol, and the limit is %g mol",
                          spec->pressure_kpa, volume_l, moles, MAX_MOLES);
}

// Moles in 8000 L, at the night's temperature.
static const struct {
    const char *name;
    double temperature_k, moles[GAS_COUNT];
} planets[] = {
    {"moon", 0, {0}},
    {"mimas", 0, {0}},
    {"mars",
     226.24,
     {[SPECIES_CARBON_DIOXIDE] = 8.66,
      [SPECIES_NITROGEN] = 0.27,
      [SPECIES_OXYGEN] = 0.131,
      [SPECIES_POLLUTANT] = 0.058}},
    {"europa", 124, {[SPECIES_OXYGEN] = 340}},
    {"venus",
     737,
     {[SPECIES_CARBON_DIOXIDE] = 200,
      [SPECIES_HYDROCHLORIC_ACID] = 90,
      [SPECIES_NITROGEN] = 21.5,
      [SPECIES_POLLUTANT] = 0.05}},
    {"vulcan",
     400,
     {[SPECIES_CARBON_DIOXIDE] = 12, [SPECIES_METHANE] = 27, [SPECIES_POLLUTANT] = 15, [SPECIES_HYDROGEN] = 3}},
};

const char *planet_name(size_t row) { return row < COUNT_OF(planets) ? planets[row].name : NULL; }

bool planet_preset(const char *name, GasSpec *spec, Error *error) {
    Nearest nearest = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(planets); i++) {
        nearest_offer(&nearest, planets[i].name);
        if (strcasecmp(name, planets[i].name) != 0) continue;
        *spec = (GasSpec){.kind = planets[i].temperature_k > 0 ? GAS_BY_MOLES : GAS_VACUUM,
                          .temperature_k = planets[i].temperature_k};
        for (int gas = 0; gas < GAS_COUNT; gas++) spec->amounts[gas] = planets[i].moles[gas];
        return true;
    }
    return failure(error, ERROR_BAD_REQUEST, "unknown planet \"%.80s\"%s", name, nearest_hint(&nearest));
}
