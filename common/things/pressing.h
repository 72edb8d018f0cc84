// Why a press does nothing.
#pragma once

#include "common/world/world.h"

// For ThingType.press_obstacle. Each returns NULL if nothing is in the way.
const char *obstacle_if_locked(const World *world, const Thing *thing);
const char *obstacle_unless_running(const World *world, const Thing *thing);

// Appends a sentence on why a press would now do nothing. Returns false if it would work.
bool append_press_obstacle(const World *world, const Thing *thing, Text *text);

// Presses it, or gives the notice `press_ignored`.
void thing_press(World *world, Thing *thing);
