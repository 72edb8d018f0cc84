// Numbers, and the units that they may carry.
#include "common/values/quantities.h"

#include "common/base/text.h"
#include "common/gas/gas.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

// A quantity is number * times / over + plus. Dividing keeps 101325 Pa exactly 101.325 kPa.
typedef struct {
    const char *symbol;
    Unit unit;
    double times, over, plus;
} UnitRow;

// The first row of each kind is the one that the simulation uses.
static const UnitRow unit_table[] = {
    {"kPa", UNIT_PRESSURE, 1, 1, 0},
    {"Pa", UNIT_PRESSURE, 1, 1000, 0},
    {"MPa", UNIT_PRESSURE, 1000, 1, 0},
    {"bar", UNIT_PRESSURE, 100, 1, 0},
    {"atm", UNIT_PRESSURE, ONE_ATMOSPHERE_KPA, 1, 0},
    {"K", UNIT_TEMPERATURE, 1, 1, 0},
    {"C", UNIT_TEMPERATURE, 1, 1, 273.15},
    {"°C", UNIT_TEMPERATURE, 1, 1, 273.15},
    {"L", UNIT_VOLUME, 1, 1, 0},
    {"kL", UNIT_VOLUME, 1000, 1, 0},
    {"m3", UNIT_VOLUME, 1000, 1, 0},
    {"mol", UNIT_AMOUNT, 1, 1, 0},
    {"kmol", UNIT_AMOUNT, 1000, 1, 0},
    {"W", UNIT_POWER, 1, 1, 0},
    {"kW", UNIT_POWER, 1e3, 1, 0},
    {"MW", UNIT_POWER, 1e6, 1, 0},
    {"GW", UNIT_POWER, 1e9, 1, 0},
    {"J", UNIT_ENERGY, 1, 1, 0},
    {"kJ", UNIT_ENERGY, 1e3, 1, 0},
    {"MJ", UNIT_ENERGY, 1e6, 1, 0},
    {"m", UNIT_LENGTH, 1, 1, 0},
    {"cm", UNIT_LENGTH, 1, 100, 0},
    {"%", UNIT_SHARE, 1, 100, 0},
};

const char *scan_number(const char *text, double *number) {
    const char *digits = text + (*text == '-' || *text == '+'), *end = digits;
    // A large world is mostly short decimals, for which strtod is slow. With up to DBL_DIG digits both sides of the
    // division are exact, so it rounds as strtod does.
    int64_t whole = 0, scale = 1;
    for (; isdigit((uint8_t)*end) && end - digits < DBL_DIG; end++) whole = whole * 10 + (*end - '0');
    if (end > digits && *end == '.')
        for (end++; isdigit((uint8_t)*end) && end - digits <= DBL_DIG; end++, scale *= 10)
            whole = whole * 10 + (*end - '0');
    if (end > digits && !*end) {
        *number = (double)(*text == '-' ? -whole : whole) / (double)scale;
        return end;
    }
    if (!isdigit((uint8_t)digits[*digits == '.'])) return NULL; // strtod would take "nan" and "inf"
    char *rest;
    *number = strtod(text, &rest);
    return rest;
}

static bool unit_suits(const UnitRow *row, Unit unit) {
    // A bare field such as Setting may hold a percentage or a fraction, so "%" would be a guess there.
    return row->unit == unit || (unit == UNIT_ANY && row->unit != UNIT_SHARE);
}

static const UnitRow *unit_find(const char *symbol, Unit unit) {
    if (symbol[0] == 'm' && isupper((uint8_t)symbol[1])) return NULL; // mPa and mW are not MPa and MW
    for (size_t i = 0; i < COUNT_OF(unit_table); i++)
        if (unit_suits(&unit_table[i], unit) && strcasecmp(symbol, unit_table[i].symbol) == 0) return &unit_table[i];
    return NULL;
}

static bool refuse_unit(const Value *value, const char *what, Unit unit, Error *error) {
    Text wanted = {0};
    text_printf(&wanted, "a finite number");
    const char *separator = ", alone or in ";
    for (size_t i = 0; i < COUNT_OF(unit_table); i++) {
        if (unit_table[i].unit != unit) continue;
        text_printf(&wanted, "%s%s", separator, unit_table[i].symbol);
        separator = " or ";
    }
    error_wrong_value(error, value, what, wanted.items);
    list_free(&wanted);
    return false;
}

static bool refuse_range(const Value *value, const char *what, Unit unit, double least, double most, Error *error) {
    Text wanted = {0};
    if (most < DBL_MAX)
        text_printf(&wanted, "from %g to %g", least, most);
    else
        text_printf(&wanted, "at least %g", least);
    for (size_t i = 0; i < COUNT_OF(unit_table) && unit != UNIT_SHARE; i++) {
        if (unit_table[i].unit != unit) continue;
        text_printf(&wanted, " %s", unit_table[i].symbol);
        break;
    }
    error_wrong_value(error, value, what, wanted.items);
    list_free(&wanted);
    return false;
}

// NaN if it is not a number in a suitable unit.
static double scan_quantity(const char *text, Unit unit, bool is_difference) {
    double number;
    const char *symbol = scan_number(text, &number);
    if (!symbol) return NAN;
    if (!*symbol) return number;
    const UnitRow *row = unit_find(symbol + strspn(symbol, " "), unit);
    return row ? number * row->times / row->over + (is_difference ? 0 : row->plus) : NAN;
}

static bool read_measure(const Value *value, const char *what, Unit unit, bool is_difference, double least, double most,
                         double *quantity, Error *error) {
    if (!value) return true;
    const double number = value->kind == VALUE_NUMBER   ? value->number
                          : value->kind == VALUE_STRING ? scan_quantity(value->string, unit, is_difference)
                                                        : NAN;
    if (!isfinite(number)) return refuse_unit(value, what, unit, error);
    if (number < least || number > most) return refuse_range(value, what, unit, least, most, error);
    *quantity = number + 0.0; // -0 becomes 0, so that it cannot change a hash
    return true;
}

bool read_quantity(const Value *value, const char *what, Unit unit, double least, double most, double *quantity,
                   Error *error) {
    return read_measure(value, what, unit, false, least, most, quantity, error);
}

bool read_difference(const Value *value, const char *what, Unit unit, double *size, Error *error) {
    return read_measure(value, what, unit, true, 0, DBL_MAX, size, error);
}

bool read_chip_number(const Value *value, const char *what, double *number, Error *error) {
    if (!value) return true;
    if (value_is_word(value, "nan"))
        *number = NAN;
    else if (value_is_word(value, "inf"))
        *number = INFINITY;
    else if (value_is_word(value, "-inf"))
        *number = -INFINITY;
    else
        return read_quantity(value, what, UNIT_ANY, -DBL_MAX, DBL_MAX, number, error);
    return true;
}
