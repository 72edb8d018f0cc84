// Building and removing things.
#pragma once

#include "common/things/thing_spec.h"
#include "common/world/world.h"

// Serves both loading and the `spawn` command. A failure changes nothing, and its error names the key at fault.
// The caller has checked that `spec` uses only the keys of its type.
//
// While loading, keys that name other things are left for world_connect.
// `spawned`, which may be NULL, gets the new thing, or all zeros for a plain wall, window or frame.
bool world_spawn(World *world, const ThingSpec *spec, ThingRef *spawned, Error *error);

// While loading, once every thing is there: reads the keys of one that name other things.
bool world_connect(World *world, ThingRef thing, const ThingSpec *spec, Error *error);

void thing_remove(World *world, Thing *thing);
