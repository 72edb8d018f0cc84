#pragma once

#include "common/world/world.h"

// One tick. On a client only the counter advances.
void game_tick(World *world);

// Gives each member of the dense pool its tick, in the pool's order.
void thing_atmosphere_tick(World *world);
