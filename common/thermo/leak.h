// What a burst piece of pipe does in step 5.
#pragma once

#include "common/world/world.h"

// As ThingType.tick, for any type of piece that has nothing else to do.
void piece_leak(World *world, Thing *piece);
