// Condensing, evaporating and freezing, in one atmosphere. Nothing here changes it: see thermo/ for that.
#pragma once

#include "common/gas/atmosphere.h"

// A gas has the same figures as its liquid. Helium's are all 0, so it is never cold enough.
typedef struct {
    double freezing_k, critical_k;
    double freezing_kpa, critical_kpa;
    double latent_j_per_mol;
    double log_a, b;
    Species gas, liquid; // what it evaporates and condenses into
    bool reversible;     // `gas` condenses into `liquid`
} Phase;

typedef struct {
    Phase of[SPECIES_COUNT];
} PhaseTable;

void phase_table_fill(PhaseTable *table);

// Sets what one tick adds to each species that it changes, and to the energy. Returns those species.
SpeciesSet phase_plan(const PhaseTable *table, const Atmospheres *atmospheres, AtmosphereId id, Gas *change);

// The species that it holds at or below their freezing points.
SpeciesSet phase_frozen(const PhaseTable *table, const Atmospheres *atmospheres, AtmosphereId id);

// Above this temperature none of the gases condenses or freezes, at any pressure up to `most_kpa`.
double phase_stable_above_k(const PhaseTable *table, SpeciesSet gases, double most_kpa);
