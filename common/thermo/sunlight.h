// Which cells the sun reaches.
#pragma once

#include "common/world/world.h"

// Changes whenever some cell's answer may have.
static inline uint64_t sunlight_version(const World *world) { return world->sky.shadow_moves + world->geometry_edits; }

// Answers are remembered in the place's block until the version changes.
bool place_is_sunlit(const World *world, Place place);
bool coord_is_sunlit(const World *world, Coord at);

// Whether the structure in a mount, which may be NO_ID, stops air and lets light through.
bool mount_is_window(const World *world, MountId mount);
