// Checks, by walking everything, that what a world keeps up to date step by step is what it would work out afresh.
#pragma once

#include "common/world/world.h"

bool world_validate(const World *world, Error *error);

// Aborts, saying why, unless the world is valid and its cached hash is that of a fresh reading. A change that lacks
// its call to a `*_changed` function fails here. Debug builds call it after every tick.
void world_assert_sound(World *world);
