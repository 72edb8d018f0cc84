// Step 4f: discarding traces, which is why a pumped chamber reaches exactly 0.
#pragma once

#include "common/mixing/sweep.h"

// `traits` holds at least those of every cell.
void discard_traces_of_cells(World *world, CellSpan cells, uint8_t traits);

// Each returns whether there was anything to discard.
bool discard_traces_of_vessel(World *world, End end);
bool discard_traces_of_network(World *world, End end); // also empties one that holds next to nothing
