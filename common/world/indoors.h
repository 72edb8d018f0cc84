// Which cells are indoors: those from which a fill, stopping at every structure, ends soon enough.
#pragma once

#include "common/world/world.h"

enum { MAX_UNNAMED_INDOOR_CELLS = 1199 };

// Works out the whole world. False if its indoor cells would pass MAX_CELLS.
bool indoors_survey(World *world);

// Works out again what lies around World.indoors_seeds.
void indoors_update(World *world);

// Whether every cell with an atmosphere or in a room is marked as a fresh survey would mark it.
bool indoors_is_current(const World *world);

// Whether a cell that the latest edit has just freed would be indoors now. It keeps its work for the next, until the
// tick.
bool indoors_encloses_freed(World *world, Place place);
void indoors_forget_enclosure(World *world);
