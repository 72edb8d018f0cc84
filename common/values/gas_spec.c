#include "common/values/gas_spec.h"

#include "common/base/bounds.h"

#include <string.h>

static bool read_amounts(const Value *map, const char *what, GasSpec *gas, Error *error) {
    if (map->kind != VALUE_MAP) return wrong_value(error, map, what, "a map such as {oxygen: 21, nitrogen: 79}");
    const bool shares = gas->kind == GAS_BY_PRESSURE;
    memset(gas->amounts, 0, sizeof gas->amounts);
    SpeciesSet seen = 0;
    double total = 0;
    for (size_t i = 0; i < map->count; i++) {
        const Value *key = &map->items[2 * i];
        Species species;
        if (!species_find(key->string, &species, error)) return error_locate(error, key);
        if (seen & 1U << species) return repeated_key(error, key);
        seen |= 1U << species;
        if (shares && (int)species >= GAS_COUNT)
            return failure_at(error, key, ERROR_BAD_REQUEST,
                              "%s is a liquid, which has no share of a pressure; give the gas as \"moles\"",
                              key->string);
        if (!read_quantity(key + 1, key->string, shares ? UNIT_SHARE : UNIT_AMOUNT, 0, MAX_MOLES,
                           &gas->amounts[species], error))
            return false;
        total += gas->amounts[species];
    }
    return !shares || total >= 1 / MAX_MOLES ||
           failure_at(error, map, ERROR_BAD_REQUEST, "a mix needs a share above 0");
}

static bool read_gas_word(const Value *value, const char *what, GasSpec *gas, Error *error) {
    if (value_is_word(value, "air"))
        *gas = gas_spec_air();
    else if (value_is_word(value, "vacuum"))
        *gas = (GasSpec){.kind = GAS_VACUUM};
    else if (value_is_word(value, "planet"))
        *gas = (GasSpec){.kind = GAS_PLANET};
    else
        return wrong_value(error, value, what,
                           "air, vacuum, planet, {pressure, temperature, mix} or {moles, temperature}");
    return true;
}

static const char *const gas_key_names[] = {"pressure", "temperature", "mix", "moles"};
const KeyList gas_keys = {gas_key_names, COUNT_OF(gas_key_names)};

bool read_gas(const Value *value, const char *what, GasSpec *gas, Error *error) {
    if (!value) return true;
    if (value->kind != VALUE_MAP) return read_gas_word(value, what, gas, error);

    enum { PRESSURE, TEMPERATURE, MIX, MOLES };
    const Value *found[COUNT_OF(gas_key_names)];
    *gas = gas_spec_air();
    if (!read_keys(value, "a gas", gas_key_names, COUNT_OF(gas_key_names), found, error) ||
        !read_quantity(found[TEMPERATURE], "temperature", UNIT_TEMPERATURE, MIN_TEMPERATURE_K, MAX_TEMPERATURE_K,
                       &gas->temperature_k, error))
        return false;
    if (found[MOLES]) {
        if (found[PRESSURE] || found[MIX])
            return failure_at(error, value, ERROR_BAD_REQUEST,
                              "a gas has either \"moles\", or \"pressure\" and \"mix\"");
        gas->kind = GAS_BY_MOLES;
        gas->pressure_kpa = 0;
        return read_amounts(found[MOLES], "moles", gas, error);
    }
    const double most_kpa = MAX_MOLES * GAS_CONSTANT * gas->temperature_k / CELL_VOLUME_L;
    return read_quantity(found[PRESSURE], "pressure", UNIT_PRESSURE, 0, most_kpa, &gas->pressure_kpa, error) &&
           (!found[MIX] || read_amounts(found[MIX], "mix", gas, error));
}
