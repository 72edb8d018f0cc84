// Lets a thing whose tick would change nothing be passed over, until it or an atmosphere that it reads changes.
// world/watchers.h has the mechanism.
#pragma once

#include "common/world/watchers.h"

// For a thing whose tick has just changed nothing, and depends only on the thing itself and these two ends, either of
// which may be absent. It keeps ticking if an end is not at rest, or is a cell that is not in a sealed zone.
void thing_try_idling(World *world, Thing *thing, End first, End second);

// Begins the tick of a device that does nothing unless it runs. One that does not is made idle.
bool thing_runs_or_idles(World *world, Thing *thing);
