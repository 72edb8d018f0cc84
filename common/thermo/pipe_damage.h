// Step 5a: networks and tanks are tested for damage.
#pragma once

#include "common/thermo/breaking.h"

#define GAS_LIMIT_KPA 60795.0
#define LIQUID_LIMIT_KPA 6079.5

void harm_pipes_and_tanks(World *world);

double network_limit_kpa(const World *world, uint32_t pipe); // for NO_ID, that of a network for gas

// What each now has to stand, and its limit. A network's pressure is that inside it, whatever lies around.
Harm network_pressure(const World *world, uint32_t pipe);
Harm network_frost(const World *world, uint32_t pipe);
Harm network_liquid(const World *world, uint32_t pipe);
Harm tank_pressure(World *world, Thing *tank);

// The first of a piece's cells that can contain atmosphere, or NO_ID.
Place piece_exposed_place(World *world, const Thing *piece);

// The pressure inside less that around, at a place that can contain atmosphere.
double overpressure_kpa(const World *world, AtmosphereId inside, Place place);
