// Step 3 of a tick: gas mixes between cells, then liquid flows.
#pragma once

#include "common/world/world.h"

void mix_world(World *world);
