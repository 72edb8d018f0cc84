// The keys `slots` and `reagents`, which any device may have.
#pragma once

#include "common/things/thing_spec.h"

// Checks both, and applies them if `reading` has a thing.
bool holding_keys_read(const KeyReading *reading);

// An item for a slot of that class: its prefab, or a map of `prefab` and fields. NULL after an error.
// With SLOT_ANY, `holder` may be NULL.
Item *read_item(const Value *value, const ThingType *holder, SlotClass slot_class, Error *error);
