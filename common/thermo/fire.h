// Sparks, and step 4b. gas/fire.h has the rule for one atmosphere.
#pragma once

#include "common/world/world.h"

void spark(World *world, End end); // does nothing for an absent end, or while fire is off
void burn(World *world);

// A machine lights its vessel, and burns that share of the fuel at once. Returns the heat: 0 while fire is off.
double burn_share(World *world, End vessel, double share, Via via);
