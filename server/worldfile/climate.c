#include "server/worldfile/climate.h"

static bool read_length(const Value *length, const Value *held, Day *day, Error *error) {
    int64_t ticks = day->ticks;
    bool is_held = false;
    if (!read_whole(length, "length", 1, MAX_DAY_TICKS, &ticks, error) || !read_boolean(held, "held", &is_held, error))
        return false;
    day->ticks = is_held ? 0 : (uint32_t)ticks;
    return true;
}

static const char *const day_key_names[] = {"length",           "angle",      "tilt",          "held",
                                            "noon_temperature", "irradiance", "blends_at_dusk"};
const KeyList day_keys = {day_key_names, COUNT_OF(day_key_names)};

static bool read_day_map(const Value *map, Day *day, Error *error) {
    enum { LENGTH, ANGLE, TILT, HELD, NOON_TEMPERATURE, IRRADIANCE, BLENDS_AT_DUSK };
    const Value *found[COUNT_OF(day_key_names)];
    if (!read_keys(map, "day", day_key_names, COUNT_OF(day_key_names), found, error)) return false;
    if (found[NOON_TEMPERATURE] && day->night_k == 0)
        return failure_at(error, found[NOON_TEMPERATURE], ERROR_BAD_REQUEST,
                          "this planet has no air, so it has no noon_temperature");
    return read_length(found[LENGTH], found[HELD], day, error) &&
           read_boolean(found[BLENDS_AT_DUSK], "blends_at_dusk", &day->blends_at_dusk, error) &&
           read_quantity(found[ANGLE], "angle", UNIT_NONE, -360, 360, &day->start_degrees, error) &&
           read_quantity(found[TILT], "tilt", UNIT_NONE, -90, 90, &day->tilt_degrees, error) &&
           read_quantity(found[IRRADIANCE], "irradiance", UNIT_NONE, 0, MAX_IRRADIANCE, &day->irradiance, error) &&
           read_quantity(found[NOON_TEMPERATURE], "noon_temperature", UNIT_TEMPERATURE, MIN_TEMPERATURE_K,
                         MAX_TEMPERATURE_K, &day->noon_k, error);
}

bool read_day(const Value *value, const Value *planet, WorldSpec *spec, Error *error) {
    if (!value) return true;
    const Gas air = gas_from_spec(&spec->planet, CELL_VOLUME_L, &(Gas){0});
    Day day = day_of_planet(planet && planet->kind == VALUE_STRING ? planet->string : NULL,
                            gas_total_moles(&air) > 0 ? spec->planet.temperature_k : 0);
    if (value->kind == VALUE_MAP) {
        if (!read_day_map(value, &day, error)) return false;
    } else if (!read_boolean(value, "day", &day.has_sun, NULL)) {
        return wrong_value(error, value, "day", "true, false or a map such as {length: 2400, angle: 90}");
    }
    if (day.has_sun) spec->day = day;
    return true;
}

static bool read_knot(const Value *pair, RadiationCurve *curve, Error *error) {
    double excess_k = 0, rate = 0;
    if (pair->kind != VALUE_LIST || pair->count != 2)
        return wrong_value(error, pair, "a knot", "a pair of kelvins and a rate, such as [325, 710]");
    if (!read_quantity(&pair->items[0], "a knot's kelvins", UNIT_NONE, LEAST_KNOT, MOST_KNOT, &excess_k, error) ||
        !read_quantity(&pair->items[1], "a knot's rate", UNIT_NONE, LEAST_KNOT, MOST_KNOT, &rate, error))
        return false;
    return radiation_curve_add(curve, excess_k, rate) ||
           failure_at(error, pair, ERROR_BAD_REQUEST, "each knot must be at more kelvins than the one before");
}

bool read_radiation_curve(const Value *value, RadiationCurve *curve, Error *error) {
    if (!value) return true;
    if (value->kind != VALUE_LIST || !value->count)
        return wrong_value(error, value, "radiation_curve", "a list of knots, such as [[325, 710], [2300, 220000]]");
    if (value->count > MAX_RADIATION_KNOTS)
        return failure_at(error, value, ERROR_LIMIT, "radiation_curve has at most %d knots", MAX_RADIATION_KNOTS);
    *curve = (RadiationCurve){.is_custom = true};
    for (size_t i = 0; i < value->count; i++)
        if (!read_knot(&value->items[i], curve, error)) return false;
    return true;
}
