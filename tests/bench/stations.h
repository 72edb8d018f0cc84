// Worlds for the benchmarks: boxes of rooms packed wall to wall.
#pragma once

#include "common/world/world.h"

typedef struct {
    Coord size; // of each room, in cells
    uint32_t rooms;
    int species;        // how many of the table's first ones each cell holds
    bool stirred;       // each cell has its own random gas, as in the yardstick; otherwise all are at rest
    bool rocky;         // half of the cells hold less than 8000 L, as in real bases
    bool only_mixes;    // every rule is off
    const char *planet; // by default the moon
} StationPlan;

// Still loading, so that the caller can add to it. Rooms are named r0, r1 and so on, and lie at x, y, z >= 0.
World *station_begin(StationPlan plan);
Coord station_room_corner(StationPlan plan, uint32_t room);
void station_finish(World *world);

// The bare mixing loop's time for one cell, in `rooms` cubes of that side.
double yardstick_ns(int side, uint32_t rooms, int ticks);

// CPU seconds for each of `ticks` ticks.
double time_ticks(World *world, int ticks);
