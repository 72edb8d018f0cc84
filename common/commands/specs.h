// Gases, things and field values as users describe them, in world files and in commands alike.
#pragma once

#include "common/commands/values.h"
#include "common/things/thing.h"

// As in values.h, a NULL `value` leaves the result alone.
bool read_gas(const Value *value, const char *what, GasSpec *gas, Error *error);

Unit field_unit(Field field);

// A finite number, in a unit that suits the field; true or false; or a word of the field, such as Down.
bool read_field_value(const Value *value, Field field, double *number, Error *error);

// TARGET.Field, checked for its form and its field.
bool read_path(const Value *value, const char *what, const char **path, Field *field, Error *error);

// `spec` borrows from `value` and from `arena`. Nothing here opens a file, so `script` is refused: the loader of world
// files puts `source` in its place first.
bool read_thing(const Value *value, Arena *arena, ThingSpec *spec, Error *error);
