#include "common/commands/thing_spec.h"
#include "common/base/bounds.h"

#include <string.h>

#define CELL_HEIGHT_M 2.0

// Each key, with the ThingKey that a type needs to take it, or 0 if all do. The five ports are in the order of Port.
#define THING_KEYS(X)                                                                                                  \
    X(TYPE, "type", 0)                                                                                                 \
    X(AT, "at", 0)                                                                                                     \
    X(NAME, "name", 0)                                                                                                 \
    X(ID, "id", 0)                                                                                                     \
    X(LABEL, "label", 0)                                                                                               \
    X(PREFAB, "prefab", 0)                                                                                             \
    X(BUILD_STATE, "build_state", 0)                                                                                   \
    X(CABLE, "cable", 0)                                                                                               \
    X(LOGIC, "logic", 0)                                                                                               \
    X(FACE, "face", KEY_FACE)                                                                                          \
    X(ALWAYS_BLOCK_AIR, "always_block_air", KEY_ALWAYS_BLOCK_AIR)                                                      \
    X(FLUCTUATES, "fluctuates", KEY_FLUCTUATES)                                                                        \
    X(PIPE, "pipe", KEY_PIPE)                                                                                          \
    X(INPUT, "input", KEY_INPUT)                                                                                       \
    X(INPUT2, "input2", KEY_INPUT2)                                                                                    \
    X(OUTPUT, "output", KEY_OUTPUT)                                                                                    \
    X(WASTE, "waste", KEY_WASTE)                                                                                       \
    X(FILTERS, "filters", KEY_FILTERS)                                                                                 \
    X(VOLUME, "volume", KEY_VOLUME)                                                                                    \
    X(GAS, "gas", KEY_GAS)                                                                                             \
    X(HEIGHT, "height", KEY_HEIGHT)                                                                                    \
    X(ROCKET, "rocket", KEY_ROCKET)                                                                                    \
    X(VENT, "vent", KEY_VENT)                                                                                          \
    X(PINS, "pins", KEY_PINS)                                                                                          \
    X(SOURCE, "source", KEY_SCRIPT)                                                                                    \
    X(SCRIPT, "script", KEY_SCRIPT)

#define X(constant, word, needed) constant,
enum { THING_KEYS(X) THING_KEY_COUNT };
#undef X
#define X(constant, word, needed) word,
static const char *const keys[] = {THING_KEYS(X)};
#undef X
#define X(constant, word, needed) needed,
static const uint32_t needed_for_key[] = {THING_KEYS(X)};
#undef X

static bool check_keys_of_type(const Value *const *found, const ThingType *type, Error *error) {
    for (size_t key = 0; key < THING_KEY_COUNT; key++) {
        if (!found[key] || !(needed_for_key[key] & ~type->keys)) continue;
        Text own = {0};
        text_append(&own, "", 0);
        for (size_t other = 0; other < SCRIPT; other++)
            if (needed_for_key[other] & type->keys)
                text_printf(&own, "%s%s", own.count ? ", " : "; its own keys are ", keys[other]);
        error_set(error, ERROR_BAD_REQUEST, NULL, "type %s has no key \"%s\"%s", type->name, keys[key], own.items);
        list_free(&own);
        return error_locate(error, found[key] - 1);
    }
    return true;
}

static bool read_face(const Value *value, Face *face, Error *error) {
    if (!value) return true;
    for (Face candidate = 0; (int)candidate < FACE_COUNT; candidate++) {
        if (!value_is_word(value, face_names[candidate])) continue;
        *face = candidate;
        return true;
    }
    return wrong_value(error, value, "face", "+x, -x, +y, -y, +z or -z");
}

static bool read_logic(const Value *map, Arena *arena, ThingSpec *spec, Error *error) {
    if (!map) return true;
    if (map->kind != VALUE_MAP) return wrong_value(error, map, "logic", "a map such as {On: 1, Setting: 50}");
    LogicWrite *writes = arena_allocate(arena, map->count * sizeof *writes);
    bool seen[FIELD_COUNT] = {0};
    for (size_t i = 0; i < map->count; i++) {
        const Value *key = &map->items[2 * i];
        // A YAML 1.1 tool, such as Python's, reads On as a boolean and writes it back so. No other field is one.
        const char *name = value_is_word(key, "true") ? "On" : key->string;
        if (!field_find(name, &writes[i].field, error)) return error_locate(error, key);
        if (seen[writes[i].field]) return repeated_key(error, key);
        seen[writes[i].field] = true;
        if (!read_field_value(key + 1, writes[i].field, &writes[i].value, error)) return false;
    }
    spec->logic = writes;
    spec->logic_count = map->count;
    return true;
}

static bool read_filters(const Value *value, SpeciesSet *filters, Error *error) {
    if (!value) return true;
    const bool is_list = value->kind == VALUE_LIST;
    for (size_t i = 0; i < (is_list ? value->count : 1); i++) {
        const Value *item = is_list ? &value->items[i] : value;
        Species species;
        if (item->kind != VALUE_STRING) return wrong_value(error, item, "a filter", "a species, such as oxygen");
        if (!species_find(item->string, &species, error)) return error_locate(error, item);
        *filters |= 1U << species;
    }
    return true;
}

static bool read_reference(const Value *value, const char *what, const char **target, Error *error) {
    return read_text(value, what, MAX_NAME_BYTES, target, error);
}

static bool read_pins(const Value *map, ThingSpec *spec, Error *error) {
    if (!map) return true;
    static const char *const pins[PIN_COUNT] = {"d0", "d1", "d2", "d3", "d4", "d5"};
    const Value *found[PIN_COUNT];
    if (!read_keys(map, "pins", pins, PIN_COUNT, found, error)) return false;
    for (size_t pin = 0; pin < PIN_COUNT; pin++)
        if (!read_reference(found[pin], pins[pin], &spec->pins[pin], error)) return false;
    return true;
}

static bool read_identity(const Value *const *found, ThingSpec *spec, Error *error) {
    int64_t build_state = spec->build_state;
    const bool valid =
        read_name(found[NAME], "name", &spec->name, error) &&
        read_whole(found[ID], "id", 1, MAX_REFERENCE_ID, &spec->reference_id, error) &&
        read_text(found[LABEL], "label", MAX_LABEL_BYTES, &spec->label, error) &&
        read_text(found[PREFAB], "prefab", MAX_LABEL_BYTES, &spec->prefab, error) &&
        read_whole(found[BUILD_STATE], "build_state", -1, thing_types[spec->kind]->finished_state, &build_state, error);
    spec->build_state = (int)build_state;
    return valid;
}

static bool read_connections(const Value *const *found, ThingSpec *spec, Error *error) {
    for (size_t port = 0; port < PIPE_PORT_COUNT; port++)
        if (!read_name(found[PIPE + port], keys[PIPE + port], &spec->pipes[port], error)) return false;
    return read_name(found[CABLE], "cable", &spec->cable, error) &&
           read_name(found[ROCKET], "rocket", &spec->rocket, error) &&
           read_reference(found[VENT], "vent", &spec->vent, error) && read_pins(found[PINS], spec, error);
}

static bool read_settings(const Value *const *found, Arena *arena, ThingSpec *spec, Error *error) {
    return read_logic(found[LOGIC], arena, spec, error) &&
           read_boolean(found[ALWAYS_BLOCK_AIR], "always_block_air", &spec->always_block_air, error) &&
           read_boolean(found[FLUCTUATES], "fluctuates", &spec->fluctuates, error) &&
           read_filters(found[FILTERS], &spec->filters, error) &&
           read_quantity(found[VOLUME], "volume", UNIT_VOLUME, 0, MAX_VOLUME_L, &spec->volume_l, error) &&
           read_quantity(found[HEIGHT], "height", UNIT_LENGTH, 0, CELL_HEIGHT_M, &spec->height_m, error) &&
           read_gas(found[GAS], "gas", &spec->gas, error) &&
           read_text(found[SOURCE], "source", MAX_SCRIPT_BYTES, &spec->source, error);
}

bool read_thing(const Value *value, Arena *arena, ThingSpec *spec, Error *error) {
    const Value *found[THING_KEY_COUNT];
    const char *type_name = NULL;
    ThingKind kind;
    if (!read_keys(value, "a thing", keys, THING_KEY_COUNT, found, error) ||
        !require_key(found[TYPE], value, "a thing", "type", error) ||
        !read_text(found[TYPE], "type", MAX_NAME_BYTES, &type_name, error))
        return false;
    if (!thing_kind_find(type_name, &kind, error)) return error_locate(error, found[TYPE]);

    const ThingType *type = thing_types[kind];
    if (!check_keys_of_type(found, type, error)) return false;
    if (found[SCRIPT])
        return failure_at(error, found[SCRIPT] - 1, ERROR_BAD_REQUEST,
                          "only a world file may name a \"script\"; give its text as \"source\"");
    *spec = thing_spec_default(kind);
    return require_key(found[AT], value, type->name, "at", error) && read_coord(found[AT], "at", &spec->at, error) &&
           (type->stands != STANDS_ON_FACE || require_key(found[FACE], value, type->name, "face", error)) &&
           read_face(found[FACE], &spec->face, error) && read_identity(found, spec, error) &&
           read_connections(found, spec, error) && read_settings(found, arena, spec, error);
}
