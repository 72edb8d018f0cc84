// How a room that is only being warmed or cooled stays asleep.
//
// A little heat in one cell would make its zone uneven, and so keep every cell taking turns for ever. Instead it waits
// in one number for the whole zone. Every few ticks it is spread over all the cells, scaling their temperatures alike,
// which leaves a uniform zone uniform. This happens whether the zone sleeps or not, so no result depends on sleep.
//
// The waiting heat is state. It is saved with the zone's anchor, and its room's readings count it.
#pragma once

#include "common/world/zones.h"

// Whether heat can wait in the zone. It cannot if the zone spans rooms, as spreading it would be a flow between them.
bool zone_shares_heat(const World *world, const Zone *zone);

// Gives the heat to the cell's zone, and returns true, if the zone shares heat and this is little for the cell.
bool try_to_share_heat(World *world, AtmosphereId cell, double energy_j);

void zone_add_waiting_heat(World *world, Zone *zone, double energy_j); // books nothing: see transfer_heat_to_zone
double waiting_heat_at(const World *world, AtmosphereId anchor);       // for a cell with ATMOSPHERE_HEAT_WAITS

void zone_spread_waiting_heat(World *world, Zone *zone);
void spread_due_waiting_heat(World *world); // at the end of step 5
void spread_all_waiting_heat(World *world);
