// Which keys there are comes from the lists that the loader reads by, and from the tables of types, prefabs, fields,
// species and commands. What each key takes is in key_shapes.c, or follows from its Member.
#include "server/worldfile/schema.h"

#include "common/commands/read_fitting.h"
#include "common/devices/by_prefab.h"
#include "common/ic10/chip_members.h"
#include "server/worldfile/climate.h"
#include "server/worldfile/key_shapes.h"
#include "server/worldfile/loader.h"

#include <string.h>

// A map of these keys and no others. Takes both references; `required` may be NULL.
static json_t *closed_map(json_t *properties, json_t *required) {
    return json_pack("{ss so sb so*}", "type", "object", "properties", properties, "additionalProperties", false,
                     "required", required);
}

static json_t *properties_of(const char *owner, KeyList keys) {
    json_t *properties = json_object();
    for (size_t i = 0; i < keys.count; i++) {
        json_t *shape = key_shape(owner, keys.names[i]);
        json_object_set_new(properties, keys.names[i], shape ? shape : json_object());
    }
    return properties;
}

static json_t *properties_alike(KeyList keys, const char *definition) {
    json_t *properties = json_object();
    for (size_t i = 0; i < keys.count; i++) json_object_set_new(properties, keys.names[i], reference_to(definition));
    return properties;
}

// The loader takes this key out of an item before its reader sees the rest.
static json_t *with_saved(json_t *properties) {
    json_object_set_new(properties, "saved", key_shape("world", "saved"));
    return properties;
}

static json_t *one_of_words(json_t *words) { return json_pack("{so}", "enum", words); }

static json_t *words_of(const char *const *names, size_t count) {
    json_t *words = json_array();
    for (size_t i = 0; i < count; i++) json_array_append_new(words, json_string(names[i]));
    return words;
}

static json_t *one_or_list(json_t *shape) {
    return json_pack("{s[O{ssso}]}", "anyOf", shape, "type", "array", "items", shape);
}

static void define_gases(json_t *definitions) {
    const char *names[SPECIES_COUNT + 2] = {[SPECIES_COUNT] = "volatiles", "liquid_volatiles"};
    for (int species = 0; species < SPECIES_COUNT; species++) names[species] = species_table[species].name;
    json_object_set_new(definitions, "species", one_of_words(words_of(names, COUNT_OF(names))));
    json_object_set_new(definitions, "amounts", closed_map(properties_alike(KEY_LIST(names), "quantity"), NULL));
    json_object_set_new(definitions, "mixture", closed_map(properties_of("gas", gas_keys), NULL));
    json_t *planets = json_pack("[ss]", "air", "vacuum");
    for (size_t row = 0; planet_name(row); row++) json_array_append_new(planets, json_string(planet_name(row)));
    json_object_set_new(definitions, "planet",
                        json_pack("{s[oo]}", "anyOf", one_of_words(planets), reference_to("mixture")));
    json_t *words = one_of_words(json_pack("[sss]", "air", "vacuum", "planet"));
    json_object_set_new(definitions, "gas", json_pack("{s[oo]}", "anyOf", words, reference_to("mixture")));
}

static json_t *fields_definition(void) {
    json_t *properties = json_pack("{so}", "true", reference_to("value")); // how YAML 1.1 reads On
    for (int field = FIELD_None + 1; field < FIELD_COUNT; field++)
        if (field_table[field].name) json_object_set_new(properties, field_table[field].name, reference_to("value"));
    json_t *map = closed_map(properties, NULL);
    json_object_set_new(map, "patternProperties", json_pack("{so}", "Volatiles", reference_to("value")));
    return map;
}

static json_t *member_shape(const Member *member) {
    const bool has_own_reader = member->hooks && member->hooks->read_key;
    if (member->hooks && member->hooks->references)
        return one_or_list(json_pack("{s[sss]}", "type", "string", "integer", "null"));
    if (member->storage == STORED_AS_THING_REF) return json_pack("{s[ss]}", "type", "string", "integer");
    if (has_own_reader) return reference_to("value");
    if (member->storage == STORED_AS_SPECIES_SET) return one_or_list(reference_to("species"));
    if (member->storage == STORED_AS_BOOL) return reference_to("boolean");
    json_t *number = reference_to(member->storage == STORED_AS_INT32 ? "whole" : "quantity");
    return json_pack("{s[o] sf sf}", "allOf", number, "minimum", member->least, "maximum", member->most);
}

static json_t *thing_key_shape(const ThingType *type, const char *key) {
    const Member *member = type_find_member(type, key);
    const bool is_chip_key = member && (member->hooks == &chip_pin_hooks || member->hooks == &chip_source_hooks ||
                                        member->hooks == &chip_resume_hooks);
    if (member && member->is_key && !is_chip_key) return member_shape(member);
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (type_has_port(type, (Port)port) && strcmp(type->ports[port].name, key) == 0)
            return json_pack("{ss s[o]}", "description", "A pipe network", "allOf", reference_to("name"));
    json_t *shape = key_shape("thing", key);
    return shape ? shape : json_object();
}

static json_t *type_definition(const ThingType *type) {
    const char *keys[MAX_THING_KEYS];
    const size_t count = thing_keys(type, keys);
    json_t *properties = with_saved(json_object());
    for (size_t i = 0; i < count; i++) json_object_set_new(properties, keys[i], thing_key_shape(type, keys[i]));
    if (type->needs_prefab) json_object_set_new(properties, "waste", reference_to("name"));
    return closed_map(properties,
                      type->stands == STANDS_ON_FACE ? json_pack("[ss]", "at", "face") : json_pack("[s]", "at"));
}

// The names that, with no `type`, give a thing of this kind.
static json_t *prefabs_of(ThingKind kind, const ThingKind *kind_of_prefab) {
    json_t *names = json_array();
    const char *own = thing_types[kind]->prefab;
    if (own && !prefab_info_find(own) && thing_kind_of_prefab(own) == kind)
        json_array_append_new(names, json_string(own));
    for (uint32_t i = 0; i < prefab_count; i++)
        if (kind_of_prefab[i] == kind) json_array_append_new(names, json_string(prefab_table[i].name));
    return names;
}

// Holds for a thing of that type, or one with no type and one of those prefabs. Takes `prefabs`.
static json_t *is_of_type(const ThingType *type, json_t *prefabs) {
    json_t *by_type = json_pack("{s{s{ss}}}", "properties", "type", "const", type->name);
    json_t *by_prefab = json_array_size(prefabs) ? json_pack("{s[s] s{s{sO}}}", "required", "prefab", "properties",
                                                             "prefab", "enum", prefabs)
                                                 : json_false();
    json_decref(prefabs);
    return json_pack("{s{s[s]} so so}", "if", "required", "type", "then", by_type, "else", by_prefab);
}

static void define_things(json_t *definitions) {
    ThingKind *kind_of_prefab = allocate_zeroed(prefab_count, sizeof *kind_of_prefab);
    for (uint32_t i = 0; i < prefab_count; i++) kind_of_prefab[i] = thing_kind_of_prefab(prefab_table[i].name);
    json_t *types = json_array(), *all_prefabs = json_array(), *cases = json_array();
    Text name = {0};
    for (ThingKind kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++) {
        const ThingType *type = thing_types[kind];
        json_t *prefabs = prefabs_of(kind, kind_of_prefab);
        json_array_extend(all_prefabs, prefabs);
        if (!type->needs_prefab) json_array_append_new(types, json_string(type->name));
        name.count = 0;
        text_printf(&name, "type_%s", type->name);
        json_object_set_new(definitions, name.items, type_definition(type));
        json_array_append_new(cases,
                              json_pack("{so so}", "if", is_of_type(type, prefabs), "then", reference_to(name.items)));
    }
    list_free(&name);
    free(kind_of_prefab);

    // Alone, a prefab must be one that is known. Some walls and windows are known only by the look of their names.
    json_t *alone = json_pack("{s[s] s{s{s[o{ss}]}}}", "required", "prefab", "properties", "prefab", "anyOf",
                              reference_to("prefab"), "pattern", "Wall|Window");
    json_array_append_new(cases, json_pack("{s{s[s]} so}", "if", "required", "type", "else", alone));
    static const char *const leading_keys[] = {"type", "prefab", "name", "at"};
    json_object_set_new(definitions, "thing",
                        json_pack("{ss so so}", "type", "object", "properties",
                                  properties_of("thing", KEY_LIST(leading_keys)), "allOf", cases));
    json_object_set_new(definitions, "type", one_of_words(types));
    json_object_set_new(definitions, "prefab", one_of_words(all_prefabs));
}

static json_t *parameter_shape(Parameter parameter) {
    // Such a parameter is named for the definition that it takes.
    return reference_to(parameter.kind == PARAMETER_DATA ? parameter.name : "value");
}

static json_t *command_shape(const Command *command) {
    const uint32_t least = command->parameter_count - command->optional_count;
    json_t *items = json_array();
    for (uint32_t i = 0; i < command->parameter_count; i++)
        json_array_append_new(items, parameter_shape(command->parameters[i]));
    json_t *list =
        json_pack("{so si si}", "items", items, "minItems", (int)least, "maxItems", (int)command->parameter_count);
    return json_pack("{ss s{ss} so so}", "description", command->help, "if", "type", "array", "then", list, "else",
                     least <= 1 ? parameter_shape(command->parameters[0]) : json_false());
}

static json_t *event_definition(void) {
    json_t *properties = properties_of("event", event_keys), *commands = json_array();
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        json_object_set_new(properties, command_table[i].name, command_shape(&command_table[i]));
        json_array_append_new(commands, json_pack("{s[s]}", "required", command_table[i].name));
    }
    json_t *map = closed_map(properties, NULL);
    json_object_set_new(map, "oneOf", commands);
    return map;
}

static json_t *rules_definition(void) {
    json_t *properties = properties_alike(KEY_LIST(rule_names), "boolean");
    json_object_set_new(properties, off_cuts_power_key, reference_to("boolean"));
    return closed_map(properties, NULL);
}

static void define_maps(json_t *definitions) {
    const struct {
        const char *name;
        KeyList keys;
        size_t required_count; // from the first key
        bool takes_saved;
    } maps[] = {
        {"solid", solid_keys, 2, false},
        {"room", room_keys, 1, true},
        {"cell", cell_keys, 1, true},
        {"pipe", pipe_keys, 1, true},
        {"cable", cable_keys, 1, true},
        {"rocket", rocket_keys, 1, true},
        {"day", day_keys, 0, false},
        {"condition", condition_keys, 1, false},
        {"expectation", all_expectation_keys, 0, false},
        {"resume", resume_keys, 0, false},
    };
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        json_t *required = maps[i].required_count ? words_of(maps[i].keys.names, maps[i].required_count) : NULL;
        json_t *properties = properties_of(maps[i].name, maps[i].keys);
        if (maps[i].takes_saved) with_saved(properties);
        json_object_set_new(definitions, maps[i].name, closed_map(properties, required));
    }
    json_object_set_new(definitions, "thermal", closed_map(properties_alike(thermal_keys, "quantity"), NULL));
    json_object_set_new(definitions, "pins", closed_map(properties_alike(pin_keys, "value"), NULL));
}

json_t *world_file_schema(void) {
    json_t *definitions = plain_definitions();
    json_object_set_new(definitions, "face", one_of_words(words_of(face_names, FACE_COUNT)));
    json_t *alarms = words_of(alarm_code_names, ALARM_CODE_COUNT);
    json_array_append_new(alarms, json_string("any"));
    json_array_append_new(alarms, json_string("none"));
    json_object_set_new(definitions, "alarm", one_of_words(alarms));
    json_object_set_new(definitions, "fields", fields_definition());
    json_object_set_new(definitions, "rules", rules_definition());
    json_object_set_new(definitions, "event", event_definition());
    define_gases(definitions);
    define_maps(definitions);
    define_things(definitions);
    json_t *schema =
        json_pack("{ss ss}", "$schema", "http://json-schema.org/draft-07/schema#", "title", "An atmosd world file");
    json_object_update_new(schema, closed_map(properties_of("world", world_keys), NULL));
    json_object_set_new(schema, "definitions", definitions);
    return schema;
}
