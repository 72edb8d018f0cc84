// Step 4c for cells: sunshine, and the radiation of the open air.
#pragma once

#include "common/world/world.h"

void heat_cells(World *world);
