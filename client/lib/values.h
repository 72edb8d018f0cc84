// The public AtmosValue, to and from the Value that the rest of the project reads.
#pragma once

#include "client/atmos.h"
#include "common/base/arena.h"
#include "common/base/value.h"

#include <jansson.h>

// Each borrows the strings, and keeps the rest in `arena`.
AtmosValue public_value(const Value *value, Arena *arena);
AtmosValue public_value_of_json(const json_t *json, Arena *arena);
Value private_value(const AtmosValue *value, Arena *arena);
