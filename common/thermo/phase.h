// Steps 4d to 4f. gas/phase.h has the rule for one atmosphere.
#pragma once

#include "common/world/world.h"

// The species that an atmosphere holds frozen: none while phase change is off.
SpeciesSet frozen_species(const World *world, AtmosphereId id);

// Phase change, ice and traces. Afterwards, the zones, networks and vessels that have no more to do are at rest.
void change_phases_and_clean(World *world);
