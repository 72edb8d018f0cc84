#include "common/alarms/air.h"

#include "common/gas/breathing.h"

typedef struct {
    double oxygen_kpa, toxin_kpa, temperature_k;
} Margins;

static const Margins good_margins = {1, 0.2, 2};

Air air_of_sample(const Sample *sample) {
    const double gas_moles = gas_moles_of(&sample->gas, ALL_GASES);
    const double kpa_per_mol = gas_moles > 0 ? sample->pressure_kpa / gas_moles : 0;
    const double *moles = sample->gas.moles;
    return (Air){moles[SPECIES_OXYGEN] * kpa_per_mol, moles[SPECIES_METHANE] * kpa_per_mol,
                 moles[SPECIES_POLLUTANT] * kpa_per_mol, sample->temperature_k};
}

Air air_of_atmosphere(const Atmospheres *atmospheres, AtmosphereId id) {
    const double temperature_k = atmosphere_temperature_k(atmospheres, id);
    const double kpa_per_mol = GAS_CONSTANT * temperature_k / atmospheres->volumes[id].gas_l;
    return (Air){atmosphere_moles(atmospheres, id, SPECIES_OXYGEN) * kpa_per_mol,
                 atmosphere_moles(atmospheres, id, SPECIES_METHANE) * kpa_per_mol,
                 atmosphere_moles(atmospheres, id, SPECIES_POLLUTANT) * kpa_per_mol, temperature_k};
}

static AirFault fault_within(Air air, Margins margins) {
    if (!(air.oxygen_kpa >= LEAST_BREATHABLE_OXYGEN_KPA + margins.oxygen_kpa)) return AIR_LACKS_OXYGEN;
    if (air.methane_kpa + air.pollutant_kpa > MOST_BREATHABLE_TOXIN_KPA - margins.toxin_kpa) return AIR_TOXIC;
    if (air.temperature_k > MOST_BEARABLE_K - margins.temperature_k) return AIR_TOO_HOT;
    return air.temperature_k < LEAST_BEARABLE_K + margins.temperature_k ? AIR_TOO_COLD : AIR_FINE;
}

AirFault air_fault(Air air) { return fault_within(air, (Margins){0}); }
bool air_is_fine(Air air) { return air_fault(air) == AIR_FINE; }
bool air_is_good(Air air) { return fault_within(air, good_margins) == AIR_FINE; }

static bool spares_gases(AirFault fault) { return fault != AIR_LACKS_OXYGEN && fault != AIR_TOXIC; }
bool air_has_fine_gases(Air air) { return spares_gases(air_fault(air)); }
bool air_has_good_gases(Air air) { return spares_gases(fault_within(air, good_margins)); }
