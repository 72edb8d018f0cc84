// Whether a large zone still holds together after one of its links was cut, found without visiting all of it.
#pragma once

#include "common/world/world.h"

typedef enum { CUT_HARMLESS, CUT_SEVERS, CUT_TOO_FAR_TO_TELL } CutOutcome;

// Both ends are in one zone. With CUT_SEVERS, `severed` holds the cells on one side: all that can be reached from one
// end within the zone. It is the side that was explored first, so about the smaller.
CutOutcome zone_cut_explore(World *world, ZoneCut cut, uint32_t most_cells, IdList *severed);
