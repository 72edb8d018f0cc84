#include "common/commands/specs.h"
#include "common/world/target.h"

#include <ctype.h>
#include <float.h>

Unit field_unit(Field field) {
    switch (field) {
    case FIELD_PressureExternal:
    case FIELD_PressureInternal: return UNIT_PRESSURE;
    case FIELD_Volume: return UNIT_VOLUME;
    case FIELD_Supply:
    case FIELD_Demand:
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
    bool truth = value->kind == VALUE_BOOL && value->truth;
    if (value->kind == VALUE_BOOL || (value->kind == VALUE_STRING && scan_truth(value->string, &truth))) {
        *number = truth;
        return true;
    }
    if (value->kind == VALUE_STRING && isalpha((uint8_t)value->string[0]))
        return field_value_of_word(field, value->string, number, error) || error_locate(error, value);
    return read_quantity(value, field_table[field].name, field_unit(field), -DBL_MAX, DBL_MAX, number, error);
}

bool read_path(const Value *value, const char *what, const char **path, Field *field, Error *error) {
    if (!value) return true;
    if (value->kind != VALUE_STRING) return wrong_value(error, value, what, "TARGET.Field, such as hab.Pressure");
    char target[TARGET_TEXT_BYTES];
    if (!path_split(value->string, target, field, error)) return error_locate(error, value);
    *path = value->string;
    return true;
}
