// Joining a new thing to the cable networks that its spec names.
#pragma once

#include "common/things/thing_spec.h"

// Fills in the cable networks of `draft`, or says which name is unknown.
bool wiring_find(const World *world, const ThingSpec *spec, Thing *draft, Error *error);
