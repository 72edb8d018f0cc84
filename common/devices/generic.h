// The stand-in for a device that is not simulated. It holds the fields that its `logic` lists.
#pragma once

#include "common/world/world.h"

// Its fields with their values, which may be NaN or infinite. They are good until the world next changes.
const LogicWrite *generic_fields(const Thing *generic, uint32_t *count);

const FieldRule *generic_rule(const Thing *generic, Field field); // NULL for a field that it does not hold

// Gives a copy of its fields to a generic device whose `extra` is NULL, if they are valid.
bool generic_restore(Thing *generic, const LogicWrite *fields, uint32_t count, Error *error);
