// Burning, in one atmosphere. Nothing here changes it: see thermo/ for that.
#pragma once

#include "common/gas/phase.h"

// Whether the species could feed a fire, if there were enough of each.
bool fire_is_possible(SpeciesSet present);

// Below this temperature no mixture of the species lights itself.
double fire_unlit_below_k(const PhaseTable *table, SpeciesSet present);

// Whether it burns in the next step 4b, by its contents and its flags.
bool fire_will_burn(const PhaseTable *table, const Atmospheres *atmospheres, AtmosphereId id);

typedef struct {
    SpeciesSet changed;
    bool is_serious; // people should hear of it, as they need not of hot exhaust with a trace of oxygen
} FirePlan;

// For each of up to FIRES_PLANNED_TOGETHER atmospheres, sets what one tick of burning adds to each species that it
// changes, and to the energy. It changes none unless fire_will_burn.
enum { FIRES_PLANNED_TOGETHER = 16 };
void fire_plan(const PhaseTable *table, const Atmospheres *atmospheres, const AtmosphereId *ids, uint32_t count,
               FirePlan *plans, Gas *changes);

// The same for a machine, which burns a share of its own choosing. It changes no species if nothing can burn.
FirePlan fire_plan_share(const PhaseTable *table, const Atmospheres *atmospheres, AtmosphereId id, double share,
                         Gas *change);
