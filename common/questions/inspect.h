// Reading the fields of any target.
#pragma once

#include "common/things/target.h"

bool target_get(World *world, Target target, Field field, double *value, Error *error);
bool world_get(World *world, const char *path, double *value, Error *error);

// Every field of a target, in an order that is fixed for that target. Returns how many.
uint32_t target_inspect(World *world, Target target, FieldValue values[FIELD_COUNT]);
