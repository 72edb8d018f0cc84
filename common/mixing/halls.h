// Mixing one large zone on several threads.
#pragma once

#include "common/mixing/work.h"

enum { LEAST_CELLS_FOR_A_THREAD = 6000, HALL_CELLS = 4 * LEAST_CELLS_FOR_A_THREAD };

// Gives every cell its turn with gas. The zone's cells are prepared.
Findings mix_hall(World *world, Zone *zone);

// What to fetch from memory while a zone that is too large for the cache is swept from its cell `first` on.
CellSpan cells_ahead_in_zone(const Zone *zone, uint32_t first);
