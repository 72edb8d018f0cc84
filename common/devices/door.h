// What every door shares, the force field included.
#pragma once

#include "common/world/world.h"

extern const FieldRule door_fields[];

void door_written(World *world, Thing *door, Field field, double before);
bool door_ignores_rewrite(const Thing *door, Field field);
void door_press(World *world, Thing *door);

// The members of a door's ThingType that are the same for all.
#define DOOR_TYPE_MEMBERS                                                                                              \
    .stands = STANDS_ON_FACE, .finished_state = 1, .registers = true, .is_device = true, .draws_power = true,          \
    .starts_on = true, .fields = door_fields, .press = door_press
