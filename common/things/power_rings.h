// Rings of bridges, in which a cable network feeds itself.
#pragma once

#include "common/world/world.h"

// A network on a ring whose networks are all whole and whose bridges all offer something; NO_ID if there is none.
// It costs nothing in a world that is not wired in a ring.
uint32_t power_find_live_ring(World *world);
