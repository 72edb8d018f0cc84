// Building and removing things.
#pragma once

#include "common/world/world.h"

// Serves both loading and the `spawn` command. A failure changes nothing, and its error names the key at fault.
// The caller has checked that `spec` uses only the keys of its type.
//
// While loading, `vent` and `pins` may name things that come later, so they are left for world_connect.
// `spawned`, which may be NULL, gets the new thing, or all zeros for a plain wall, window or frame.
bool world_spawn(World *world, const ThingSpec *spec, ThingRef *spawned, Error *error);

// Finds the faults that would have a spawn refused in any world, its script's aside.
bool thing_spec_check(const ThingSpec *spec, Error *error);

// While loading, once every thing is there: resolves the `vent` and `pins` of a thing that has them.
bool world_connect(World *world, ThingRef thing, const ThingSpec *spec, Error *error);

void thing_remove(World *world, Thing *thing);

// For restoring, once its members are filled in: enters a thing in the indexes by name, mount and ReferenceId,
// and in the lists of its cable network and rocket. The pool and the geometry are the caller's.
void thing_enlist(World *world, Thing *thing);
void thing_delist(World *world, Thing *thing);
int64_t things_next_reference_id(Things *things);

// The ends of loading: gives each thing its ReferenceId, and puts the lists that thing_enlist fills in order.
void things_number(World *world);
void things_sort(World *world);
