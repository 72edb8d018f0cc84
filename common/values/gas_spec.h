// A gas as users describe it, in world files and in commands alike.
#pragma once

#include "common/gas/gas.h"
#include "common/values/quantities.h"

// As in values.h, a NULL `value` leaves the result alone.
bool read_gas(const Value *value, const char *what, GasSpec *gas, Error *error);

extern const KeyList gas_keys;
