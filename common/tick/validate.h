#pragma once

#include "common/world/world.h"

// Walks everything and checks that what is worked out agrees with what it is worked out from. For tests.
bool world_validate(const World *world, Error *error);
