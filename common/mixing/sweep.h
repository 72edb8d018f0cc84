// Gives a list of cells their turns, and books what crosses the boundary of a room.
#pragma once

#include "common/mixing/outdoors.h"

typedef struct {
    const AtmosphereId *ids;
    uint32_t count;
} CellSpan;

// `cells` is in turn order. `ahead`, which may be empty, is fetched from memory meanwhile.
// `traits` is as TurnKernel.take_turns needs it. `weather` is NULL for sealed zones; with it, new cells are added
// to the exposed lists, but never to that of the group being swept. Without it, nothing is written but the cells,
// their neighbours and `flows`, so sweeps that share none of those can run at once.
void sweep(World *world, CellSpan cells, CellSpan ahead, uint8_t traits, Weather *weather, FlowList *flows);
