// The working machines of a random station.
#pragma once

#include "common/world/world.h"

// While it is loading, once its rooms and pipes are there. Adds networks of fuel, water and air, and a few machines
// on them that are switched on and set to work.
void station_add_machines(World *world, Random *random);
