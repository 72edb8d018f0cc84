#pragma once

#include "common/world/world.h"

// The cached sum of a room's cells, good until the world next changes.
const Sample *room_sample(World *world, uint32_t index);
