// A thing as users describe it, in world files and in commands alike.
#pragma once

#include "common/devices/catalogue.h"
#include "common/values/field_spec.h"
#include "common/values/gas_spec.h"

// `spec` borrows from `value` and from `arena`. Nothing here opens a file, so `script` is refused: the loader of world
// files puts `source` in its place first.
bool read_thing(const Value *value, Arena *arena, ThingSpec *spec, Error *error);

// Lists the keys that things of a type take, and returns how many.
enum { MAX_THING_KEYS = 64 };
size_t thing_keys(const ThingType *type, const char *names[MAX_THING_KEYS]);
