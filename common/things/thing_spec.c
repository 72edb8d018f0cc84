#include "common/things/thing_spec.h"

#include "common/things/holding_keys.h"
#include "common/things/logic.h"

static bool is_piece_volume(double volume_l) {
    return volume_l >= 1 && volume_l <= MAX_PIECE_VOLUME_L && volume_l == (int)volume_l;
}

static bool check_fields(const ThingSpec *spec, Error *error) {
    const ThingType *type = spec->type;
    if (!spec->logic_count && !type->needs_prefab) return true;
    const PrefabInfo *prefab = type_prefab_info(type, spec->prefab);
    if (type->needs_prefab && !prefab)
        return failure_at_key(error, ERROR_BAD_REQUEST, "type", "a %s needs one of the game's prefabs", type->name);
    for (uint32_t i = 0; i < spec->logic_count; i++)
        if (!type_check_set(type, prefab, spec->logic[i].field, error)) return false;
    return true;
}

bool thing_spec_check(const ThingSpec *spec, Error *error) {
    const ThingType *type = spec->type;
    if (!coord_check(spec->at, "at", error)) return false;
    if (spec->build_state > type->finished_state || (spec->build_state < 0 && !type_is_structure(type)))
        return failure_at_key(error, ERROR_BAD_REQUEST, "build_state",
                              "a %s is finished at build state %d, and has none %s", type->name, type->finished_state,
                              spec->build_state < 0 ? "before" : "after");
    if (type_has_port(type, PORT_VESSEL) && !(spec->volume_l > 0))
        return failure_at_key(error, ERROR_BAD_REQUEST, "volume", "a %s needs a volume over 0", type->name);
    if (type->ports[PORT_OWN].volume_l > 0 && !is_piece_volume(spec->volume_l))
        return failure_at_key(error, ERROR_BAD_REQUEST, "volume",
                              "a %s's volume is a whole number of litres from 1 to %d", type->name, MAX_PIECE_VOLUME_L);
    if (!gas_spec_check(&spec->gas, spec->volume_l, error)) return false;
    return check_fields(spec, error) && holding_keys_read(&(KeyReading){.spec = spec, .error = error});
}

const Value *thing_spec_key(const ThingSpec *spec, const char *name) {
    for (uint32_t i = 0; i < spec->key_count; i++)
        if (strcmp(spec->keys[i].name, name) == 0) return &spec->keys[i].value;
    return NULL;
}
