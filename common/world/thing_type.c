#include "common/world/thing_type.h"

#include <zlib.h>

const char *const trait_names[TRAIT_COUNT] = {
#define X(name, word) word,
    THING_TRAITS(X)
#undef X
};

bool type_has_pipe_ports(const ThingType *type) {
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (type_has_port(type, (Port)port)) return true;
    return false;
}

bool type_has_readings(const ThingType *type) {
    for (int ending = 0; ending < PIPE_PORT_COUNT; ending++)
        if (type->readings[ending].is_offered) return true;
    return false;
}

const Member *type_find_member(const ThingType *type, const char *name) {
    FOR_EACH_MEMBER (member, type->members)
        if (strcmp(member->name, name) == 0) return member;
    return NULL;
}

const PrefabInfo *type_prefab_info(const ThingType *type, const char *given_prefab) {
    return prefab_info_find(given_prefab ? given_prefab : type->prefab);
}

int32_t game_hash(const char *text) { return (int32_t)crc32_z(0, (const Bytef *)text, strlen(text)); }

ThermalFactors type_thermal_factors(const ThingType *type, const PrefabInfo *prefab, double volume_l) {
    if (prefab && prefab->flags & PREFAB_INSULATED) return (ThermalFactors){0};
    if (prefab && type_is_piece(type)) {
        // The table rounds a piece's other factors too far. One that it gives none counts as a straight pipe.
        return prefab->solar > 0 ? (ThermalFactors)PIECE_FACTORS(prefab->solar / 10) : type->thermal;
    }
    if (prefab && prefab->convection > 0) return (ThermalFactors){prefab->convection, prefab->radiation, prefab->solar};
    ThermalFactors factors = type->thermal;
    for (const SizedFactors *size = type->larger_sizes; size && size->from_l > 0 && volume_l >= size->from_l; size++)
        factors = size->factors;
    return factors;
}
