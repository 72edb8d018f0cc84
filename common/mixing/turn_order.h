#pragma once

#include "common/world/world.h"

// Writes `cells` to `ordered` in an order that gives the same result as taking the 27 groups one after another.
void order_turns(const World *world, const AtmosphereId *cells, uint32_t count, AtmosphereId *ordered);
