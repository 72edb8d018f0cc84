// A member of the pool whose tick would change nothing is idle, and ThingAtmosphereTick passes over it until it, or
// an atmosphere that it reads, changes. No result depends on which are idle, so that is never saved.
#pragma once

#include "common/world/thing.h"

// For a thing whose tick has just changed nothing, and depends only on the thing itself and these two ends, either of
// which may be absent. It stays busy if an end is not at rest, or is a cell that is not in a sealed zone.
void thing_try_idling(World *world, Thing *thing, End first, End second);

// Begins the tick of a device that does nothing unless it runs. One that does not is made idle.
bool thing_runs_or_idles(World *world, Thing *thing);

void wake_pool_slot(Things *things, uint32_t pool_slot); // does nothing for NO_ID
void wake_watchers(Things *things, IdList *watchers);
