// Where cells meet the planet: relaxing, placeholders and nearness.
#pragma once

#include "common/mixing/turns.h"
#include "common/world/world.h"

// The figures of one phase, which follow from the number of cells at its start.
typedef struct {
    double sigma, relaxation;
    double planet_kpa, scale; // thresholds shrink by `scale` on a planet with thin air
    bool crowded;             // no more cells are created
    Tally given_away;         // to the planet
    uint32_t next_placeholder;
} Weather;

Weather weather_now(const World *world);

// Relaxes the cell, and creates its missing neighbours or stands placeholders in for them.
// Returns the entry of World.cells that lists the members of its turn.
uint32_t outdoors_prepare_turn(World *world, Weather *weather, AtmosphereId id, uint8_t traits);

// After a run of turns: what the placeholders gained goes to the planet.
void outdoors_collect_placeholders(World *world, Weather *weather);

void weather_book(World *world, const Weather *weather);

void remove_idle_cells(World *world); // step 8

enum { PLACEHOLDER_COUNT = TURNS_PER_RUN * FACE_COUNT };
