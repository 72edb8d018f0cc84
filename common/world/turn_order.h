// The order in which a zone's cells take their mixing turns.
#pragma once

#include "common/world/world.h"

enum { SWEPT_WHOLE_UP_TO = 4096 }; // a larger zone is taken a plane at a time

// Writes `cells` to `ordered` in an order that gives the same result as taking the 27 groups one after another.
void order_turns(const World *world, const AtmosphereId *cells, uint32_t count, AtmosphereId *ordered);
