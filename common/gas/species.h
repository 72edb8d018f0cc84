#pragma once

#include "common/base/error.h"

typedef enum {
#define SPECIES(constant, ...) SPECIES_##constant,
#include "common/gas/species.def"
#undef SPECIES
    SPECIES_COUNT
} Species;

enum { GAS_COUNT = SPECIES_LIQUID_OXYGEN, LIQUID_COUNT = SPECIES_COUNT - GAS_COUNT };

typedef uint32_t SpeciesSet; // one bit for each species
#define SPECIES_BIT(constant) ((SpeciesSet)1 << SPECIES_##constant)
#define ALL_SPECIES ((SpeciesSet)((1U << SPECIES_COUNT) - 1))
#define ALL_GASES ((SpeciesSet)((1U << GAS_COUNT) - 1))
#define ALL_LIQUIDS (ALL_SPECIES & ~ALL_GASES)

typedef struct {
    const char *name;
    double heat_capacity; // J/mol/K
    double litres_per_mol, swelling;
} SpeciesInfo;

extern const SpeciesInfo species_table[SPECIES_COUNT];

// Takes any letter case, and "volatiles" for methane.
bool species_find(const char *name, Species *species, Error *error);
