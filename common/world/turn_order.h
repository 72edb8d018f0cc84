// The order in which a zone's cells take their mixing turns.
//
// The game gives cells their turns in 27 groups, one group after another. Sweeping a large zone 27 times would miss the
// cache each time. But the order of two turns matters only if they touch a common cell, so only if they are within two
// cells of each other. A large zone is therefore taken one plane of x at a time, each plane straight after those nearby
// planes whose groups come before its own: 0; 3, 1; 6, 4, 2; 9, 7, 5... Each three of those are a round.
#pragma once

#include "common/world/world.h"

enum { SWEPT_WHOLE_UP_TO = 4096, PLANES_PER_ROUND = 3 }; // a larger zone is taken a plane at a time

// Each writes `cells` to `ordered`, in an order that gives the same result as the game's.
void order_by_group(const World *world, const AtmosphereId *cells, uint32_t count, AtmosphereId *ordered);
void order_by_plane(const World *world, const AtmosphereId *cells, uint32_t count, AtmosphereId *ordered);

// For a zone that is taken by planes: moves the cells that have joined it to their places among the rest.
void order_joined_cells(const World *world, Zone *zone);

// Sets Zone.plane_starts and plane_count. They cover whole rounds, and an empty one after the last cell.
void find_planes(const World *world, Zone *zone);
