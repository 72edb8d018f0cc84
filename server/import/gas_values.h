// Saved gas, in a world file's form.
#pragma once

#include "common/values/value_tree.h"
#include "server/import/base.h"

Value value_of_gas(const double moles[SPECIES_COUNT], double temperature_k, Arena *arena);

// Adds the key `gas`, unless the atmosphere is NO_ID or is left out.
void put_saved_gas(const Base *base, uint32_t atmosphere, Collection *map);
