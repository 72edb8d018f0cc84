// Step 4a: walls, windows and doors under pressure.
#pragma once

#include "common/world/world.h"

void harm_walls(World *world);
