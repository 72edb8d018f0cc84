// Building worlds on the C interface, one at a time.
#pragma once

#include "common/build/build.h"
#include "common/devices/catalogue.h"

World *building_begin(Role role, const WorldSpec *spec);
Builder *builder_of(World *world); // which must be the last that was begun

// Whether the world is still loading or not.
bool building_add(World *world, const ThingSpec *spec, ThingRef *added, Error *error);

// Gives a thing one of its type's own keys. The few most recent stay valid.
void spec_add_key(ThingSpec *spec, const char *name, Value value);
Value value_of_number(double number);
Value value_of_species(SpeciesSet species_set);
Value value_of_pins(const char *const *targets, uint32_t count); // from d0
