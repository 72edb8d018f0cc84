#pragma once

#include "common/world/world.h"

// Whether a sealed zone is uniform, and its liquid still. A zone at rest takes no turns.
//
// The test looks at the whole zone and only at its present state. So a long corridor that still creeps is never
// taken for one at rest, and a reloaded world decides as an unbroken one does.
bool zone_is_at_rest(World *world, Zone *zone);
