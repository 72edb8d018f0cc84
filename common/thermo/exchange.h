// Heat between what a pipe, radiator or vessel holds and one cell around it.
#pragma once

#include "common/world/world.h"

// Smaller differences and losses count as none, so that things come to rest.
#define LEVEL_WITHIN_K 1e-6
#define LEAST_RADIATED_SHARE 1e-13

// One thing, or all the pieces of one network in one cell.
typedef struct {
    Place place;
    const double *convection; // K_c of each, in the order of their turns
    uint32_t count;
    double radiation; // K_r of all together
} Surface;

// Joules that left the inside.
typedef struct {
    double convected_j, radiated_j;
} Exchanged;

static inline bool anything_exchanged(Exchanged moved) { return moved.convected_j != 0 || moved.radiated_j != 0; }

static inline double planet_temperature_k(const World *world, bool in_space) {
    return in_space ? 0 : atmosphere_temperature_k(&world->atmospheres, world->planet_atmosphere);
}

static inline bool holds_enough_to_heat(const World *world, End end) {
    return end.atmosphere != NO_ID && atmosphere_total_moles(&world->atmospheres, end.atmosphere) > LEAST_HEATED_MOLES;
}

// Convects at once, and returns what is to be radiated, so that a caller with many surfaces can book that in one go.
// `radiated_so_far_j` is what it has yet to take for earlier ones.
Exchanged exchange_through(World *world, End inside, const Surface *surface, double radiated_so_far_j, Via via);

// The whole exchange of one thing.
Exchanged exchange_heat(World *world, const Thing *thing, ThermalFactors factors, End inside, Place place);

// What a place reads as: its crew module, its cell or the planet. NO_ID if it cannot contain atmosphere.
AtmosphereId atmosphere_around(const World *world, Place place);
