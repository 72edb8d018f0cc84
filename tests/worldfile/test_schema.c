// The JSON Schema, against the loader and a real validator.
#include "common/devices/catalogue.h"
#include "server/worldfile/schema.h"
#include "server/worldfile/world_file.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

// `worlds` is for a shell to expand.
static const char *validate(const char *worlds) {
    const char *schema = write_temp_file("schema.json", run_program(ATMOSD, "schema").out);
    const Outcome outcome = run_program(
        "sh", "-c", formatted("cd \"$0\" && /usr/bin/python3 tests/worldfile/validate.py \"$1\" %s", worlds),
        ATMOS_SOURCE_DIR, schema, temp_folder());
    assert_status(outcome, 0);
    return outcome.out;
}

// Why the loader refuses it, or "".
static const char *refusal_of(const char *text) {
    WorldFile file;
    Error error;
    if (!world_file_load(&(WorldSource){.bytes = text, .length = strlen(text)}, &file, &error))
        return formatted("%s", error.message);
    world_file_free(&file);
    return "";
}

static bool knows_key(const char *text) {
    const char *refusal = refusal_of(text);
    return !strstr(refusal, "unknown key") && !strstr(refusal, "has no key");
}

START_TEST(the_validator_accepts_every_example) {
    const char *verdicts = validate("deploy/worlds/*.yaml tests/worlds/*.yaml");
    assert_contains(verdicts, "demo.yaml: ok");
    const char *refusal = strstr(verdicts, "refused");
    ck_assert_msg(!refusal, "%.2000s", refusal);
}
END_TEST

START_TEST(the_validator_and_the_loader_both_refuse_slips) {
    static const char *const slips[] = {
        "room: []",
        "planet: marz",
        "rules: {fires: false}",
        "rooms: [{name: a, from: [0, 0], to: [1, 1, 1]}]",
        "rooms: [{name: a b, from: [0, 0, 0], to: [1, 1, 1]}]",
        "pipes: [{volume: 10}]",
        "pipes: [{name: a, volume: large}]",
        "pipes: [{name: a, volume: 1, gas: {mix: {oxigen: 1}}}]",
        "things: [{type: actve_vent, at: [0, 0, 0]}]",
        "things: [{type: active_vent, at: [0, 0, 0], input: a}]",
        "things: [{type: active_vent, at: [0, 0, 0], logic: {Mod: 1}}]",
        "things: [{type: door, at: [0, 0, 0]}]",
        "things: [{type: door, at: [0, 0, 0], face: up}]",
        "things: [{type: wind_turbine, at: [0, 0, 0], wind: 2}]",
        "things: [{type: filtration, at: [0, 0, 0], filters: [oxygen, air]}]",
        "things: [{at: [0, 0, 0]}]",
        "things: [{prefab: StructureAutolath, at: [0, 0, 0]}]",
        "things: [{prefab: StructureAirlockGate, at: [0, 0, 0]}]",
        "events: [{tick: 1}]",
        "events: [{tick: 1, set: [world.Tick]}]",
        "events: [{spawn: {type: light, at: [0, 0, 0], pipe: a}}]",
        "expect: [{tick: 1, get: world.Tick, iss: 1}]",
    };
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        ck_assert_msg(*refusal_of(slips[i]), "the loader takes %s", slips[i]);
        write_temp_file(formatted("slip-%zu.yaml", i), slips[i]);
    }
    const char *verdicts = validate("\"$2\"/slip-*.yaml");
    for (size_t i = 0; i < COUNT_OF(slips); i++) assert_contains(verdicts, formatted("slip-%zu.yaml: refused", i));
}
END_TEST

static json_t *properties_of(const json_t *schema, const char *definition) {
    json_t *properties =
        json_object_get(json_object_get(json_object_get(schema, "definitions"), definition), "properties");
    ck_assert_msg(properties, "no definition %s", definition);
    return properties;
}

START_TEST(each_type_has_just_the_keys_that_the_loader_takes) {
    json_t *schema = world_file_schema(), *all_keys = json_object();
    for (ThingKind kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++)
        json_object_update(all_keys, properties_of(schema, formatted("type_%s", thing_types[kind]->name)));
    for (ThingKind kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++) {
        const char *type = thing_types[kind]->name, *key;
        if (thing_types[kind]->needs_prefab) continue;
        const json_t *own = properties_of(schema, formatted("type_%s", type)), *shape;
        json_object_foreach(all_keys, key, shape) {
            const bool is_known = knows_key(formatted("things: [{type: %s, %s: 1}]", type, key));
            if (is_known != (json_object_get(own, key) != NULL)) ck_abort_msg("%s's %s", type, key);
            if (!json_object_size(shape)) ck_abort_msg("%s has no row in key_shapes.c", key);
        }
    }
    json_decref(all_keys);
    json_decref(schema);
}
END_TEST

START_TEST(the_loader_knows_each_key_of_each_section) {
    static const char *const sections[][2] = {{"solids", "solid"}, {"rooms", "room"},        {"cells", "cell"},
                                              {"pipes", "pipe"},   {"cables", "cable"},      {"rockets", "rocket"},
                                              {"events", "event"}, {"expect", "expectation"}};
    json_t *schema = world_file_schema();
    const json_t *shape;
    const char *key;
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        ck_assert(!knows_key(formatted("%s: [{nonsense: 1}]", sections[i][0])));
        json_object_foreach(properties_of(schema, sections[i][1]), key, shape) {
            ck_assert_msg(knows_key(formatted("%s: [{%s: 1}]", sections[i][0], key)), "%s's %s", sections[i][1], key);
        }
    }
    json_decref(schema);
}
END_TEST

TEST_SUITE("schema", the_validator_accepts_every_example, the_validator_and_the_loader_both_refuse_slips,
           each_type_has_just_the_keys_that_the_loader_takes, the_loader_knows_each_key_of_each_section)
