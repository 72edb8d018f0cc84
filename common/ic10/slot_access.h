// The instructions that reach slots and reagents.
#pragma once

#include "common/ic10/chip_caches.h"
#include "common/ic10/execution.h"

// Each takes the numbers as the script has them. `thing` is NULL for a cable network, which has neither.
Fault chip_read_slot(const World *world, const Thing *thing, double slot, double field, double *value);
Fault chip_write_slot(World *world, Thing *thing, double slot, double field, double value);
Fault chip_read_reagent(const Thing *thing, double mode, double hash, double *value);
Fault chip_map_reagent(const Thing *thing, double hash, double *value);
