// Reading and writing a thing's fields: the same for events, the protocol and chips.
#pragma once

#include "common/world/world.h"

#include <math.h>

// NULL if things of this type lack the field.
const Member *type_find_field(const ThingType *type, Field field);

// False if it lacks the field.
bool thing_read(const World *world, const Thing *thing, Field field, double *value);

// The same for the chip that is running, which gets a notice if the field is not simulated.
bool thing_read_for_chip(World *world, const Thing *thing, Field field, double *value);
bool thing_read_may_give_notice(const Thing *thing, Field field); // when it reads 0

// False if it lacks the field or cannot have it written. An unfinished device ignores a write, which is no error.
bool thing_write(World *world, Thing *thing, Field field, double value);

// The same for commands and world files, which may also set a field that is only held, and that scripts only read.
bool thing_set(World *world, Thing *thing, Field field, double value);

// Unlike type_find_field, these know the fields that a stand-in holds, and those of a thing's prefab.
bool thing_can_write(const Thing *thing, Field field);
bool thing_can_set(const Thing *thing, Field field);

// Lists its fields and returns how many.
uint32_t thing_fields(const Thing *thing, Field fields[FIELD_COUNT]);

// Reads them all, in that order, and returns how many.
uint32_t thing_inspect(const World *world, const Thing *thing, FieldValue *values);

// Says why things of this type and prefab, which may be NULL, cannot have the field set, if so.
bool type_check_set(const ThingType *type, const PrefabInfo *prefab, Field field, Error *error);

// Tells -0 from 0, as a hash does. No NaN is the same as another.
static inline bool is_same_number(double a, double b) { return a == b && !signbit(a) == !signbit(b); }
