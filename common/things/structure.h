// Walls, windows, frames, doors and crew modules: what stands in a mount, and what that does to the air.
#pragma once

#include "common/world/world.h"

// The rule of a plain structure: only its finished state blocks air.
static inline bool structure_can_air_pass(const Thing *thing) { return !thing_is_finished(thing); }

bool can_air_pass(const Thing *thing);

// Stands in for the plain wall, window or frame of a mount. Its serial is 0, and it is in no index.
// It has no type if the mount is empty.
Thing plain_structure(const World *world, MountId mount);

// Gives a plain structure a Thing of its own, so that it can be damaged.
Thing *structure_promote(World *world, MountId mount);

// Brings its mount up to date with its build state and CanAirPass. Gas leaves a cell that it now fills.
void structure_refresh(World *world, const Thing *thing);
void structure_clear(World *world, MountId mount);

// A cabin, such as a crew module, takes the centre of the cell where it now is, if that is free, and gives it up again.
void cabin_mount(World *world, Thing *module);
void cabin_unmount(World *world, Thing *module);
