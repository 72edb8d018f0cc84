// The game's Mix of two atmospheres.
#pragma once

#include "common/gas/atmosphere.h"

// Pools both sides and gives each its share by volume. Sets `moved` to what went from `a` to `b`.
// Two sides that are already level are left untouched, so that a room with a vent can sleep; then it returns false.
bool atmosphere_mix(Atmospheres *atmospheres, AtmosphereId a, AtmosphereId b, MatterState state, Moved *moved);
