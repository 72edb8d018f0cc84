// A room's outdoor cells that have no atmosphere of their own read as the planet, so they warm and cool with it.
// That is booked here as a flow from the outdoors, so that the room's flows still add up to its change in energy.
#pragma once

#include "common/world/geometry.h"

// The blocks in which a room has outdoor cells. No result depends on it.
typedef struct {
    IdList blocks;
    bool is_known;
    uint64_t geometry_edits; // World.geometry_edits when it was worked out
} OpenRooms;

// Within a tick, once indoors is current. `gain_j` is that of 8000 L of the planet.
void open_rooms_book_warming(World *world, double gain_j);
