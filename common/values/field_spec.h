// The value of a field, as users write it.
#pragma once

#include "common/fields/field.h"
#include "common/values/quantities.h"

Unit field_unit(Field field);

// A finite number, in a unit that suits the field; true or false; or a word of the field, such as Down.
bool read_field_value(const Value *value, Field field, double *number, Error *error);

bool read_field_key(const Value *key, Field *field, Error *error); // a key of a map of fields
