#include "common/commands/read_fitting.h"

#include <math.h>

#define LEAST_PRESSURE_LIMIT_KPA 1.0

void list_fitting_keys(const ThingType *type, const char *names[FITTING_KEY_COUNT]) {
    const bool is_loose = type->stands == STANDS_ANYWHERE;
    const bool holds_heat = type_exchanges_heat(type);
    const bool has_limit = (type->stands == STANDS_ON_FACE && !type->indestructible) || type->traits & TRAIT(TANK);
    names[FITTING_OFFSET] = is_loose ? "offset" : NULL;
    names[FITTING_FORWARD] = is_loose ? "forward" : NULL;
    names[FITTING_UP] = is_loose ? "up" : NULL;
    names[FITTING_INSULATED] = holds_heat ? "insulated" : NULL;
    names[FITTING_THERMAL] = holds_heat ? "thermal" : NULL;
    names[FITTING_MAX_PRESSURE] = has_limit ? "max_pressure" : NULL;
    names[FITTING_HEALTH] =
        type_can_burst(type) || (type_is_structure(type) && !type->indestructible) ? "health" : NULL;
    names[FITTING_BURST] = type_can_burst(type) ? "burst" : NULL;
}

bool read_face(const Value *value, const char *what, Face *face, Error *error) {
    if (!value) return true;
    for (Face candidate = 0; (int)candidate < FACE_COUNT; candidate++) {
        if (!value_is_word(value, face_names[candidate])) continue;
        *face = candidate;
        return true;
    }
    return wrong_value(error, value, what, "+x, -x, +y, -y, +z or -z");
}

static bool read_offset(const Value *value, Fitting *fitting, Error *error) {
    if (!value) return true;
    if (value->kind != VALUE_LIST || value->count != 3)
        return wrong_value(error, value, "offset", "metres from the centre of the cell, such as [0, -1, 0.5]");
    for (int axis = 0; axis < 3; axis++) {
        double metres = 0;
        if (!read_quantity(&value->items[axis], "offset", UNIT_LENGTH, -1, 1, &metres, error)) return false;
        fitting->offset_cm[axis] = (int8_t)lround(metres * HALF_CELL_CM);
    }
    return true;
}

static bool is_vertical(Face face) { return face == FACE_PLUS_Y || face == FACE_MINUS_Y; }

// Whichever is left out points up, or along +z if the other is vertical.
static bool read_orientation(const Value *forward_value, const Value *up_value, Fitting *fitting, Error *error) {
    Face forward = FACE_PLUS_Y;
    Face up = FACE_PLUS_Y;
    if (!read_face(forward_value, "forward", &forward, error) || !read_face(up_value, "up", &up, error)) return false;
    if (!up_value && is_vertical(forward)) up = FACE_PLUS_Z;
    if (!forward_value && is_vertical(up)) forward = FACE_PLUS_Z;
    if (up_value && forward / 2 == up / 2)
        return failure_at(error, up_value, ERROR_BAD_REQUEST, "\"up\" must be at a right angle to \"forward\"");
    fitting->orientation = orientation_of(forward, up);
    return true;
}

static const char *const thermal_key_names[] = {"convection", "radiation", "solar"};
const KeyList thermal_keys = {thermal_key_names, COUNT_OF(thermal_key_names)};

static bool read_thermal(const Value *insulated_value, const Value *map, ThingSpec *spec, Error *error) {
    enum { CONVECTION, RADIATION, SOLAR };
    bool is_insulated = false;
    if (!read_boolean(insulated_value, "insulated", &is_insulated, error)) return false;
    spec->fitting.has_own_thermal = is_insulated || map;
    if (!map) return true;
    if (is_insulated) return failure_at(error, map, ERROR_BAD_REQUEST, "give \"insulated\" or \"thermal\", not both");
    const Value *found[COUNT_OF(thermal_key_names)];
    ThermalFactors *own = &spec->fitting.thermal;
    *own = type_thermal_factors(spec->type, prefab_info_find(spec->prefab), spec->volume_l);
    return read_keys(map, "thermal", thermal_key_names, COUNT_OF(thermal_key_names), found, error) &&
           read_quantity(found[CONVECTION], "convection", UNIT_NONE, 0, MAX_THERMAL_FACTOR, &own->convection, error) &&
           read_quantity(found[RADIATION], "radiation", UNIT_NONE, 0, MAX_THERMAL_FACTOR, &own->radiation, error) &&
           read_quantity(found[SOLAR], "solar", UNIT_NONE, 0, MAX_THERMAL_FACTOR, &own->solar, error);
}

static bool read_pressure_limit(const Value *value, Fitting *fitting, Error *error) {
    if (value && value_is_word(value, "none")) {
        fitting->max_pressure_kpa = MAX_PRESSURE_LIMIT_KPA;
        return true;
    }
    return read_quantity(value, "max_pressure", UNIT_PRESSURE, LEAST_PRESSURE_LIMIT_KPA, MAX_PRESSURE_LIMIT_KPA,
                         &fitting->max_pressure_kpa, error);
}

static bool read_condition(const Value *health, const Value *burst, ThingSpec *spec, Error *error) {
    if (!read_quantity(health, "health", UNIT_NONE, 0, MAX_HEALTH, &spec->health, error)) return false;
    if (health && spec->health == 0 && !type_can_burst(spec->type))
        return wrong_value(error, health, "health", "over 0, since a structure is gone at 0");
    spec->is_burst = health && spec->health == 0;
    bool is_burst = false;
    if (!read_boolean(burst, "burst", &is_burst, error)) return false;
    spec->is_burst |= is_burst;
    return true;
}

bool read_fitting(const Value *const found[FITTING_KEY_COUNT], ThingSpec *spec, Error *error) {
    return read_offset(found[FITTING_OFFSET], &spec->fitting, error) &&
           read_orientation(found[FITTING_FORWARD], found[FITTING_UP], &spec->fitting, error) &&
           read_thermal(found[FITTING_INSULATED], found[FITTING_THERMAL], spec, error) &&
           read_pressure_limit(found[FITTING_MAX_PRESSURE], &spec->fitting, error) &&
           read_condition(found[FITTING_HEALTH], found[FITTING_BURST], spec, error);
}
