#include "common/commands/read_thing.h"

#include "common/base/bounds.h"
#include "common/commands/read_fitting.h"
#include "common/devices/by_prefab.h"
#include "common/things/holding_keys.h"
#include "common/things/own_keys.h"

#include <string.h>

// The keys that a type takes, in this order: those of all types, and of all devices; those that follow from where it
// stands and from its ports; and its members'. A key that the type lacks keeps its position, as NULL.
enum {
    TYPE,
    AT,
    NAME,
    ID,
    LABEL,
    PREFAB,
    BUILD_STATE,
    CABLE,
    LOGIC,
    POWER,
    DATA,
    POWERED,
    FIRST_KEY_OF_SOME,
    FACE = FIRST_KEY_OF_SOME,
    POWER_OUTPUT,
    FIRST_PIPE,
    VOLUME = FIRST_PIPE + PIPE_PORT_COUNT,
    GAS,
    ROCKET,
    SCRIPT,
    SLOTS,
    REAGENTS,
    FIRST_FITTING_KEY,
    FIRST_OWN_KEY = FIRST_FITTING_KEY + FITTING_KEY_COUNT,
    MAX_KEYS = MAX_THING_KEYS
};

typedef struct {
    const char *names[MAX_KEYS];
    const Value *found[MAX_KEYS];
    unsigned count;
} Keys;

static void list_keys(const ThingType *type, Keys *keys) {
    static const char *const of_all[] = {"type",   "at",          "name",  "id",   "label",
                                         "prefab", "build_state", "cable", "logic"};
    memcpy(keys->names, of_all, sizeof of_all);
    keys->names[FACE] = type->stands == STANDS_ON_FACE ? "face" : NULL;
    keys->names[POWER] = type_is_device(type) ? "power" : NULL;
    keys->names[DATA] = type_is_device(type) ? "data" : NULL;
    keys->names[POWER_OUTPUT] = type->bridge ? "power_output" : NULL;
    keys->names[POWERED] = type_is_device(type) ? "powered" : NULL;
    for (int port = 0; port < PIPE_PORT_COUNT; port++) keys->names[FIRST_PIPE + port] = type->ports[port].name;
    keys->names[VOLUME] = type->ports[PORT_VESSEL].is_resizable || type->ports[PORT_OWN].is_resizable ? "volume" : NULL;
    keys->names[GAS] = type_has_port(type, PORT_VESSEL) ? "gas" : NULL;
    keys->names[ROCKET] = type_is_structure(type) ? NULL : "rocket";
    keys->names[SCRIPT] = type_holds_chip(type) ? "script" : NULL;
    keys->names[SLOTS] = type->registers ? "slots" : NULL;
    keys->names[REAGENTS] = type_is_device(type) ? "reagents" : NULL;
    list_fitting_keys(type, &keys->names[FIRST_FITTING_KEY]);
    keys->count = FIRST_OWN_KEY;
    FOR_EACH_MEMBER (member, type->members) {
        if (!member->is_key) continue;
        assert(keys->count < MAX_KEYS);
        keys->names[keys->count++] = member->name;
    }
}

static size_t gather_names(const Keys *keys, const char *names[MAX_KEYS]) {
    size_t count = 0;
    for (unsigned i = 0; i < keys->count; i++)
        if (keys->names[i]) names[count++] = keys->names[i];
    return count;
}

size_t thing_keys(const ThingType *type, const char *names[MAX_THING_KEYS]) {
    Keys keys;
    list_keys(type, &keys);
    return gather_names(&keys, names);
}

// The count if there is no such key.
static unsigned position_of(const Keys *keys, const Value *key) {
    unsigned position = 0;
    while (position < keys->count && !(keys->names[position] && value_is_word(key, keys->names[position]))) position++;
    return position;
}

static bool is_key_of_any_type(const Value *key) {
    for (ThingKind kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++) {
        Keys keys;
        list_keys(thing_types[kind], &keys);
        if (position_of(&keys, key) < keys.count) return true;
    }
    return false;
}

// The error offers the nearest of `keys`.
static bool refuse_unknown_key(const Keys *keys, const Value *key, Error *error) {
    const char *names[MAX_KEYS];
    const size_t count = gather_names(keys, names);
    size_t ignored = 0;
    key_find(key, "a thing", names, count, &ignored, error);
    return false;
}

static bool refuse_key(const ThingType *type, const Keys *keys, const Value *key, Error *error) {
    if (!is_key_of_any_type(key)) return refuse_unknown_key(keys, key, error);
    Text own = {0};
    text_append(&own, "", 0);
    for (unsigned i = FIRST_KEY_OF_SOME; i < keys->count; i++)
        if (keys->names[i] && i != SCRIPT && i != SLOTS && i != REAGENTS)
            text_printf(&own, "%s%s", own.count ? ", " : "; its own keys are ", keys->names[i]);
    error_set(error, ERROR_BAD_REQUEST, NULL, "type %s has no key \"%s\"%s", type->name, key->string, own.items);
    list_free(&own);
    return error_locate(error, key);
}

static bool find_keys(const Value *map, const ThingSpec *spec, Keys *keys, Error *error) {
    const ThingType *type = spec->type;
    list_keys(type, keys);
    const PrefabInfo *stood_in_for = type->needs_prefab ? prefab_info_find(spec->prefab) : NULL;
    if (stood_in_for && stood_in_for->flags & PREFAB_WASTE) keys->names[FIRST_PIPE + PORT_OUTPUT2] = "waste";
    for (unsigned i = 0; i < keys->count; i++) keys->found[i] = NULL;
    for (size_t i = 0; i < map->count; i++) {
        const Value *key = &map->items[2 * i];
        const unsigned position = position_of(keys, key);
        if (position == keys->count) return refuse_key(type, keys, key, error);
        if (keys->found[position]) return repeated_key(error, key);
        keys->found[position] = key + 1;
    }
    return true;
}

// A misspelt key is the likelier fault, so that is reported first.
static bool refuse_without_type(const Value *map, Error *error) {
    Keys keys;
    list_keys(&wall_type, &keys);
    for (size_t i = 0; i < map->count; i++)
        if (!is_key_of_any_type(&map->items[2 * i])) return refuse_unknown_key(&keys, &map->items[2 * i], error);
    return failure_at(error, map, ERROR_BAD_REQUEST, "a thing needs \"type\" or \"prefab\"");
}

// Starts the spec from the thing's `type`, or else from its `prefab`.
static bool read_kind(const Value *map, ThingSpec *spec, Error *error) {
    if (map->kind != VALUE_MAP) return wrong_value(error, map, "a thing", "a map of keys and values");
    const Value *type = value_member(map, "type");
    const Value *prefab = value_member(map, "prefab");
    const char *type_name = NULL, *prefab_name = NULL;
    if (!type && !prefab) return refuse_without_type(map, error);
    if (!read_text(type, "type", MAX_NAME_BYTES, &type_name, error) ||
        !read_text(prefab, "prefab", MAX_LABEL_BYTES, &prefab_name, error))
        return false;
    if (!type) return thing_spec_for_prefab(prefab_name, spec, error) || error_locate(error, prefab);
    ThingKind kind = THING_NONE;
    if (!thing_kind_find(type_name, &kind, error)) return error_locate(error, type);
    *spec = thing_spec_for_type(kind, prefab_name);
    if (!spec->type->needs_prefab) return true;
    return failure_at(error, type, ERROR_BAD_REQUEST, "a stand-in takes its `prefab` alone, with no `type`");
}

static bool read_logic(const Value *map, Arena *arena, ThingSpec *spec, Error *error) {
    if (!map) return true;
    if (map->kind != VALUE_MAP) return wrong_value(error, map, "logic", "a map such as {On: 1, Setting: 50}");
    FieldValue *writes = arena_allocate(arena, map->count * sizeof *writes);
    bool seen[FIELD_COUNT] = {0};
    for (size_t i = 0; i < map->count; i++) {
        const Value *key = &map->items[2 * i];
        if (!read_field_key(key, &writes[i].field, error)) return false;
        if (seen[writes[i].field]) return repeated_key(error, key);
        seen[writes[i].field] = true;
        if (!read_field_value(key + 1, writes[i].field, &writes[i].value, error)) return false;
    }
    spec->logic = writes;
    spec->logic_count = map->count;
    return true;
}

static bool read_identity(const Value *const *found, ThingSpec *spec, Error *error) {
    int64_t build_state = spec->build_state;
    const bool valid =
        read_name(found[NAME], "name", &spec->name, error) &&
        read_whole(found[ID], "id", 1, MAX_REFERENCE_ID, &spec->reference_id, error) &&
        read_text(found[LABEL], "label", MAX_LABEL_BYTES, &spec->label, error) &&
        read_whole(found[BUILD_STATE], "build_state", -1, spec->type->finished_state, &build_state, error);
    spec->build_state = (int)build_state;
    return valid;
}

static bool read_data_ports(const Value *value, ThingSpec *spec, Error *error) {
    if (!value || value->kind != VALUE_LIST) return read_name(value, "data", &spec->data[0], error);
    if (value->count < 1 || value->count > MAX_DATA_PORTS)
        return wrong_value(error, value, "data", "a cable network, or a list of up to three");
    for (size_t port = 0; port < value->count; port++)
        if (!read_name(&value->items[port], "data", &spec->data[port], error)) return false;
    return true;
}

static bool read_wiring(const Value *const *found, ThingSpec *spec, Error *error) {
    spec->states_power = found[POWERED] != NULL;
    return read_name(found[CABLE], "cable", &spec->cable, error) &&
           read_name(found[POWER], "power", &spec->power, error) && read_data_ports(found[DATA], spec, error) &&
           read_name(found[POWER_OUTPUT], "power_output", &spec->power_output, error) &&
           read_boolean(found[POWERED], "powered", &spec->powered, error);
}

static bool read_connections(const Keys *keys, ThingSpec *spec, Error *error) {
    for (size_t port = 0; port < PIPE_PORT_COUNT; port++)
        if (!read_name(keys->found[FIRST_PIPE + port], keys->names[FIRST_PIPE + port], &spec->pipes[port], error))
            return false;
    return read_wiring(keys->found, spec, error) && read_name(keys->found[ROCKET], "rocket", &spec->rocket, error);
}

static bool read_own_keys(const Keys *keys, Arena *arena, ThingSpec *spec, Error *error) {
    OwnKey *own = NULL;
    for (unsigned i = FIRST_OWN_KEY; i < keys->count; i++) {
        if (!keys->found[i]) continue;
        if (!own) own = arena_allocate(arena, (keys->count - i) * sizeof *own);
        own[spec->key_count++] = (OwnKey){keys->names[i], *keys->found[i]};
    }
    spec->keys = own;
    spec->slots = keys->found[SLOTS];
    spec->reagents = keys->found[REAGENTS];
    const KeyReading form = {.spec = spec, .error = error};
    return own_keys_read(&form, ALL_KEYS) && holding_keys_read(&form);
}

bool read_thing(const Value *value, Arena *arena, ThingSpec *spec, Error *error) {
    Keys keys;
    if (!read_kind(value, spec, error) || !find_keys(value, spec, &keys, error)) return false;
    const Value *const *found = keys.found;
    if (found[SCRIPT])
        return failure_at(error, found[SCRIPT] - 1, ERROR_BAD_REQUEST,
                          "only a world file may name a \"script\"; give its text as \"source\"");
    const ThingType *type = spec->type;
    return require_key(found[AT], value, type->name, "at", error) && read_coord(found[AT], "at", &spec->at, error) &&
           (type->stands != STANDS_ON_FACE || require_key(found[FACE], value, type->name, "face", error)) &&
           read_face(found[FACE], "face", &spec->face, error) && read_identity(found, spec, error) &&
           read_connections(&keys, spec, error) && read_logic(found[LOGIC], arena, spec, error) &&
           read_quantity(found[VOLUME], "volume", UNIT_VOLUME, 0, MAX_VOLUME_L, &spec->volume_l, error) &&
           read_gas(found[GAS], "gas", &spec->gas, error) && read_fitting(&found[FIRST_FITTING_KEY], spec, error) &&
           read_own_keys(&keys, arena, spec, error);
}
