// Steps 3 and 4 of a tick for cells (gas, liquids and traces), and step 8.
#pragma once

#include "common/world/world.h"

void mix_world(World *world);
void remove_idle_cells(World *world);

SpeciesSet traces_among(const Atmospheres *atmospheres, AtmosphereId id, SpeciesSet species_set);

// Discards each species under TRACE_MOLES. Returns whether there was any.
bool discard_traces(World *world, End end);
void clean_up_networks(World *world);
