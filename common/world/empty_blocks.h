// Blocks are made wherever something happens, and many are soon empty again. An empty block is not saved, so nothing
// that users can see may depend on it: it does not count against the limit, and its index is reused.
#pragma once

#include "common/world/world.h"

// Releases every empty block that nothing refers to. Call it only between ticks and between commands: a Place or
// MountId that is kept anywhere but in the world may be invalid afterwards.
void empty_blocks_release(World *world);

// The same, once enough blocks have been made to pay for the search.
static inline void empty_blocks_release_if_due(World *world) {
    if (grid_live_count(&world->grid) >= world->grid.release_at) empty_blocks_release(world);
}

// The blocks that hold anything, which are those that are saved.
uint32_t blocks_holding_count(World *world);

// Whether that many more would be within MAX_BLOCKS.
bool blocks_check_limit(World *world, uint32_t more_blocks, const char *key, Error *error);
