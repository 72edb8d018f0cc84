// Seeded random stations and commands, for property tests. They use every type of the thing table.
#pragma once

#include "common/world/world.h"

// A loaded world, with every rule on, of a few rooms, named room0 and so on, on any planet. Some stations straddle the
// line of space.
World *random_station(uint64_t seed);

// Applies one command, which may be refused. The choice depends only on `random` and on the world's saved state,
// so a restored world given an equal `random` gets the same command.
void random_command(World *world, Random *random);
