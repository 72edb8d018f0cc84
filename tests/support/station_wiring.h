// The power grid, logic units and console of a random station.
#pragma once

#include "common/world/world.h"

// While it is loading, once its rooms, pipes and `backup` are there. Some of it is named: "console", and "unit0" on.
void station_add_wiring(World *world, Random *random);

// A command to one of those things or networks.
void station_wiring_command(World *world, Random *random);
