// The keys of a thing that say how it is fitted, and what state it is in.
#pragma once

#include "common/things/thing_spec.h"

typedef enum {
    FITTING_OFFSET,
    FITTING_FORWARD,
    FITTING_UP,
    FITTING_INSULATED,
    FITTING_THERMAL,
    FITTING_MAX_PRESSURE,
    FITTING_HEALTH,
    FITTING_BURST,
    FITTING_KEY_COUNT
} FittingKey;

// A key that the type lacks is NULL.
void list_fitting_keys(const ThingType *type, const char *names[FITTING_KEY_COUNT]);

// `spec` already has its type and its volume.
bool read_fitting(const Value *const found[FITTING_KEY_COUNT], ThingSpec *spec, Error *error);

bool read_face(const Value *value, const char *what, Face *face, Error *error); // leaves it alone for NULL

extern const KeyList thermal_keys;
