// Every type of thing.
#pragma once

#include "common/things/thing_spec.h"

enum {
    THING_BEFORE_FIRST = THING_NONE,
#define THING_TYPE(constant, name) THING_##constant,
#include "common/devices/types.def"
#undef THING_TYPE
    THING_KIND_COUNT
};

#define THING_TYPE(constant, name) extern const ThingType name##_type;
#include "common/devices/types.def"
#undef THING_TYPE

extern const ThingType *const thing_types[THING_KIND_COUNT]; // NULL for THING_NONE
extern const TypeTable thing_type_table;

bool thing_kind_find(const char *name, ThingKind *kind, Error *error); // in any letter case
ThingSpec thing_spec_default(ThingKind kind);
