// The settings `day` and `radiation_curve`. Each reader leaves its result alone when `value` is NULL.
#pragma once

#include "common/build/create.h"
#include "common/values/values.h"

// `spec` already has its planet, which `planet` (or NULL) named.
bool read_day(const Value *value, const Value *planet, WorldSpec *spec, Error *error);

bool read_radiation_curve(const Value *value, RadiationCurve *curve, Error *error);

extern const KeyList day_keys;
