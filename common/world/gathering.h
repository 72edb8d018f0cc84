// Working zones out again, around the cells that a change of geometry has made stale.
#pragma once

#include "common/world/world.h"

void zones_update(World *world);  // in step 2
void zones_rebuild(World *world); // once, when every cell is in place
