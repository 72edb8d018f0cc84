// What passive and active vents share: finding the atmosphere that they work on.
#pragma once

#include "common/world/world.h"

typedef enum { ARM_UP = 1, ARM_DOWN, ARM_ANIMATING_DOWN, ARM_ANIMATING_UP } ArmState;

// A vent first looks for a crew module when it is registered.
void vent_look_for_crew_module(World *world, Thing *vent);

// The cached crew module's atmosphere, else the cell's, cloned. Absent while the vent is stopped: when its cell
// cannot contain atmosphere, or an arm is down over it.
End vent_working_end(World *world, Thing *vent);
