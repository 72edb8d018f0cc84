// Liquid falls, levels and rises. One turn changes only a cell and its neighbours, so turns follow the same groups
// as those of gas.
#pragma once

#include "common/world/world.h"

void liquid_turn(World *world, AtmosphereId id);
bool liquid_is_at_rest(World *world, AtmosphereId id); // its turn would move nothing
