// The beginning and the end of a world.
#pragma once

#include "common/world/world.h"

#define DEFAULT_SUPPLY_W 1e9

typedef struct {
    const char *name;
    GasSpec planet; // gases only
    uint64_t seed;
    bool off_cuts_power;
    Rules rules;
    Day day;
    RadiationCurve radiation; // all zeros for the usual one
} WorldSpec;

// An empty world, still loading: fill it through build.h.
World *world_create(Role role, const WorldSpec *spec);
void world_destroy(World *world);
