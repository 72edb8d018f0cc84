// The steps of the tick that move heat. Each does nothing while the rule is off.
#pragma once

#include "common/world/world.h"

void exchange_all_heat(World *world); // 4c: cells, then networks, then vessels
void give_waste_heat(World *world);   // in step 5
