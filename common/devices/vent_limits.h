// A change of an active vent's Mode resets its two limits. This follows the writes, to give notice when that loses
// a limit that was still wanted.
#pragma once

#include "common/devices/active_vent.h"

static inline double vent_default_limit(int mode, Field limit) {
    if (limit == FIELD_PressureExternal) return mode == VENT_OUTWARD ? ONE_ATMOSPHERE_KPA : 0;
    return mode == VENT_OUTWARD ? 0 : 500 * ONE_ATMOSPHERE_KPA;
}

void vent_limit_written(World *world, Thing *vent, Field field, double before);
void vent_mode_written(World *world, Thing *vent, bool changed); // before the limits are reset
bool vent_limits_used(World *world, Thing *vent); // on each tick that it runs; true while it counts them for a notice
