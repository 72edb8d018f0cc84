// Reading numbers with their units. As in values.h, a reader leaves its result alone when `value` is NULL.
#pragma once

#include "common/values/values.h"

// Numbers come back in kPa, K, L, mol, W, J and m, whatever unit they were written in.
typedef enum {
    UNIT_NONE,
    UNIT_PRESSURE,
    UNIT_TEMPERATURE,
    UNIT_VOLUME,
    UNIT_AMOUNT,
    UNIT_POWER,
    UNIT_ENERGY,
    UNIT_LENGTH,
    UNIT_SHARE,
    UNIT_ANY
} Unit;

// The decimal or hexadecimal number that `text` starts with. Returns what follows it, or NULL if there is none.
const char *scan_number(const char *text, double *number);
bool read_quantity(const Value *value, const char *what, Unit unit, double least, double most, double *quantity,
                   Error *error);
bool read_chip_number(const Value *value, const char *what, double *number, Error *error); // also nan, inf and -inf
bool read_difference(const Value *value, const char *what, Unit unit, double *size, Error *error); // 2 C is 2 K
