// Matter as plain values, by species: how it enters and leaves the packed table of atmospheres.
#pragma once

#include "common/base/memory.h"
#include "common/gas/species.h"

#define GAS_CONSTANT 8.3144
#define ONE_ATMOSPHERE_KPA 101.325
#define ROOM_TEMPERATURE_K 293.15
#define CELL_VOLUME_L 8000.0
#define TRACE_MOLES 1e-5 // less of a species than this takes part in nothing, and is discarded

typedef struct {
    double moles[SPECIES_COUNT];
    double energy_j;
} Gas;

static inline double gas_moles_of(const Gas *gas, SpeciesSet species_set) {
    double total = 0;
    FOR_EACH_BIT (species, species_set) total += gas->moles[species];
    return total;
}

// For a Gas of which only the species in `*species_set` have been set, which spares clearing the rest.
static inline void gas_add_to_set(Gas *gas, SpeciesSet *species_set, Species species, double moles) {
    gas->moles[species] = *species_set >> species & 1 ? gas->moles[species] + moles : moles;
    *species_set |= 1U << species;
}

SpeciesSet gas_species(const Gas *gas); // those that are not 0
double gas_total_moles(const Gas *gas);
double gas_heat_capacity(const Gas *gas);
void gas_add_scaled(Gas *into, const Gas *added, double factor);

// Everything that can be read from an atmosphere, or from a room.
typedef struct {
    Gas gas;
    double pressure_kpa, temperature_k, total_moles;
    double volume_l, gas_volume_l, liquid_l; // liquid_l is before swelling
    double ice_moles;                        // beside the gas, in a cell or a room
    bool is_alight;                          // sparked or burning; for a room, burning in some cell
} Sample;

// A gas as users describe it. All zeros is vacuum.
typedef struct {
    enum { GAS_VACUUM, GAS_PLANET, GAS_BY_PRESSURE, GAS_BY_MOLES } kind;
    double pressure_kpa, temperature_k;
    double amounts[SPECIES_COUNT]; // by pressure: shares of gases, on any scale; by moles: mol
} GasSpec;

GasSpec gas_spec_air(void);

// The matter that `spec` describes in `volume_l`. `planet` is 8000 L of the planet.
Gas gas_from_spec(const GasSpec *spec, double volume_l, const Gas *planet);

// Refuses a pressure that would take more than MAX_MOLES.
bool gas_spec_check(const GasSpec *spec, double volume_l, Error *error);

// Looks up moon, mimas, mars, europa, venus or vulcan, in any letter case.
bool planet_preset(const char *name, GasSpec *spec, Error *error);
const char *planet_name(size_t row); // NULL past the last
