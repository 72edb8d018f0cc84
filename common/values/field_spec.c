#include "common/values/field_spec.h"

#include <ctype.h>
#include <float.h>

Unit field_unit(Field field) {
    switch (field) {
    case FIELD_PressureExternal:
    case FIELD_PressureInternal: return UNIT_PRESSURE;
    case FIELD_Volume: return UNIT_VOLUME;
    case FIELD_Supply:
    case FIELD_Demand:
    case FIELD_PowerPotential:
    case FIELD_PowerActual:
    case FIELD_PowerGeneration:
    case FIELD_RequiredPower: return UNIT_POWER;
    case FIELD_Ratio: return UNIT_SHARE;
    default: break;
    }
    switch (field_table[field].reading) {
    case READING_NONE: return UNIT_ANY;
    case READING_PRESSURE: return UNIT_PRESSURE;
    case READING_TEMPERATURE: return UNIT_TEMPERATURE;
    case READING_TOTAL_MOLES: return UNIT_AMOUNT;
    case READING_VOLUME_OF_LIQUID: return UNIT_VOLUME;
    case READING_COMBUSTION: return UNIT_NONE;
    default: return UNIT_SHARE;
    }
}

bool read_field_value(const Value *value, Field field, double *number, Error *error) {
    if (!value) return true;
    bool boolean = value->kind == VALUE_BOOL && value->boolean;
    if (value->kind == VALUE_BOOL || (value->kind == VALUE_STRING && scan_boolean(value->string, &boolean))) {
        *number = boolean;
        return true;
    }
    if (value->kind == VALUE_STRING && isalpha((uint8_t)value->string[0]))
        return field_value_of_word(field, value->string, number, error) || error_locate(error, value);
    return read_quantity(value, field_table[field].name, field_unit(field), -DBL_MAX, DBL_MAX, number, error);
}

bool read_field_key(const Value *key, Field *field, Error *error) {
    // A YAML 1.1 tool, such as Python's, reads On as a boolean and writes it back so. No other field is one.
    const char *name = value_is_word(key, "true") ? "On" : key->string;
    return field_find(name, field, error) || error_locate(error, key);
}
