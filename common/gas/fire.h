// Burning, in one atmosphere. Nothing here changes it: see thermo/ for that.
#pragma once

#include "common/gas/phase.h"

// Whether the species could feed a fire, if there were enough of each.
bool fire_is_possible(SpeciesSet present);

// Below this temperature no mixture of the species lights itself.
double fire_unlit_below_k(const PhaseTable *table, SpeciesSet present);

// Whether it burns in the next step 4b, by its contents and its flags.
bool fire_will_burn(const PhaseTable *table, const Atmospheres *atmospheres, AtmosphereId id);

// Whether it holds enough for a fire that people should hear of. Hot exhaust with a trace of oxygen does not.
bool fire_is_serious(const Atmospheres *atmospheres, AtmosphereId id);

// Sets what one tick of burning adds to each species that it changes, and to the energy. Returns those species.
SpeciesSet fire_plan(const PhaseTable *table, const Atmospheres *atmospheres, AtmosphereId id, Gas *change);
