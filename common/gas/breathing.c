#include "common/gas/breathing.h"

bool air_is_breathable(const Sample *air) {
    const double gas_moles = gas_moles_of(&air->gas, ALL_GASES);
    if (!(gas_moles > 0)) return false;
    const double kpa_per_mol = air->pressure_kpa / gas_moles;
    const double toxins = air->gas.moles[SPECIES_METHANE] + air->gas.moles[SPECIES_POLLUTANT];
    return air->gas.moles[SPECIES_OXYGEN] * kpa_per_mol >= LEAST_BREATHABLE_OXYGEN_KPA &&
           toxins * kpa_per_mol <= MOST_BREATHABLE_TOXIN_KPA;
}
