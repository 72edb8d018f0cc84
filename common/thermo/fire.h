// Sparks, and step 4b. gas/fire.h has the rule for one atmosphere.
#pragma once

#include "common/world/world.h"

void spark(World *world, End end); // does nothing for an absent end, or while fire is off
void burn(World *world);
