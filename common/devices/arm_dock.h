// A robotic arm's dock. While its arm is Down, the passive vent that it stands over is stopped.
#pragma once

#include "common/world/thing.h"

bool type_is_arm_dock(const ThingType *type);
bool arm_dock_is_down(const Thing *dock);
