// Where air can pass out of a room, as its walls and doors stand now.
#pragma once

#include "common/world/world.h"

typedef struct {
    Via first;        // of the room's own boundary; VIA_NOTHING if it is sealed
    Via to_outdoors;  // the nearest, its own or beyond; VIA_NOTHING if there is none
    Holder last_room; // the space that `to_outdoors` leads out of
} Openings;

Openings find_openings(World *world, uint32_t room);
