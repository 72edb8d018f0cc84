// Running a chip.
#pragma once

#include "common/ic10/chip.h"

// One tick's share of its script.
void chip_run(World *world, Thing *housing);
