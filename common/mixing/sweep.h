// Gives a list of cells their turns, and books what crosses the boundary of a room.
#pragma once

#include "common/mixing/outdoors.h"

// `cells` is in turn order. `traits` is as TurnKernel.take_turns needs it. `weather` is NULL for sealed zones.
// With weather, new cells are added to the exposed lists, but never to that of the group being swept.
void sweep(World *world, const AtmosphereId *cells, uint32_t count, uint8_t traits, Weather *weather);
