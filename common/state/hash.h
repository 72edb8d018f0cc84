// The hash of a world's exact state: two worlds with one hash go on alike, bit for bit.
#pragma once

#include "common/world/world.h"

// Reads only what has changed since the last call. Call it between ticks, on a world that has finished loading.
uint64_t world_hash(World *world);

// The same number, from reading everything. For tests of the cache.
uint64_t world_hash_afresh(const World *world);
