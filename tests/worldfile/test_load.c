#include "common/questions/inspect.h"
#include "common/state/hash.h"
#include "common/things/target.h"
#include "server/worldfile/world_file.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

static const char plain[] = "seed: 7\n"
                            "rooms:\n"
                            "  - {name: hab, from: [0, 0, 0], to: [1, 0, 0], gas: {pressure: 50.5, temperature: 300}}\n"
                            "pipes:\n"
                            "  - {name: line, volume: 70}\n"
                            "things:\n"
                            "  - {type: passive_vent, at: [0, 0, 0], pipe: line, label: \xF0\x9F\x9A\x80 one}\n"
                            "  - {type: passive_vent, at: [5, 0, 0], pipe: line}\n"
                            "  - {name: d, type: door, at: [0, 0, 0], face: -x, logic: {On: 1, Lock: 1}}\n"
                            "events:\n"
                            "  - {tick: 3, set: [d.Open, 1]}\n";

static WorldFile load_source(WorldSource source) {
    WorldFile file;
    Error error;
    ck_assert_msg(world_file_load(&source, &file, &error), "%u:%u: %s", error.line, error.column, error.message);
    return file;
}

static WorldFile load(const char *text) { return load_source((WorldSource){.bytes = text, .length = strlen(text)}); }

static double get(const WorldFile *file, const char *path) {
    double value;
    Error error;
    ck_assert_msg(world_get(file->world, path, &value, &error), "%s", error.message);
    return value;
}

static const char *replaced(const char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    return at ? formatted("%.*s%s%s", (int)(at - text), text, new, replaced(at + strlen(old), old, new)) : text;
}

static uint64_t digest_of(WorldFile file) {
    const uint64_t digest = file.digest;
    world_file_free(&file);
    return digest;
}

static void assert_same_as_plain(WorldFile other) {
    WorldFile file = load(plain);
    ck_assert_uint_eq(world_hash(other.world), world_hash(file.world));
    ck_assert_uint_eq(other.ticks, file.ticks);
    ck_assert_uint_eq(digest_of(other), digest_of(file));
}

START_TEST(the_way_a_file_is_saved_changes_nothing) {
    assert_same_as_plain(load(formatted("\xEF\xBB\xBF%s", plain)));
    assert_same_as_plain(load(replaced(plain, "\n", "\r\n")));
    assert_same_as_plain(load(formatted("%%YAML 1.1\n---\n%s...\n---\n", replaced(plain, "\n", " # note\n\n"))));
    assert_same_as_plain(load(formatted("version: 1\ncells:\ncables: []\n%s", plain)));
}
END_TEST

START_TEST(on_survives_a_tool_that_takes_it_for_a_boolean) {
    WorldFile file = load("things: [{name: lamp, type: light, at: [0, 0, 0], logic: {true: 1}}]");
    ck_assert_double_eq(get(&file, "lamp.On"), 1);
    world_file_free(&file);
}
END_TEST

START_TEST(json_in_any_order_is_the_same_world) {
    assert_same_as_plain(
        load("{\"events\":[{\"set\":[\"d.Open\",true],\"tick\":3.0}],\n\t\"things\":["
             "{\"at\":[0,0,0],\"label\":\"\\ud83d\\ude80 one\",\"pipe\":\"line\",\"type\":\"passive_vent\"},"
             "{\"at\":[5,0,0],\"pipe\":\"line\",\"type\":\"passive_vent\"},"
             "{\"at\":[0,0,0],\"face\":\"-x\",\"logic\":{\"On\":1,\"Lock\":1},\"name\":\"d\",\"type\":\"door\"}],"
             "\"pipes\":[{\"name\":\"line\",\"volume\":7e1}],\"rooms\":[{\"from\":[0,0,0],"
             "\"gas\":{\"temperature\":300,\"pressure\":50.50},\"name\":\"hab\",\"to\":[1,0,0]}],\"seed\":7}"));
}
END_TEST

START_TEST(aliases_and_merges_stand_for_what_they_name) {
    const char *text = replaced(plain, "- {type: passive_vent, at: [0, 0, 0], pipe: line,",
                                "- {<<: &vent {type: passive_vent, at: *origin, pipe: *line},");
    text = replaced(text, "{type: passive_vent, at: [5, 0, 0], pipe: line}", "{at: [5, 0, 0], <<: [*vent]}");
    assert_same_as_plain(
        load(replaced(replaced(text, "from: [", "from: &origin ["), "name: line", "name: &line line")));
}
END_TEST

START_TEST(the_digest_follows_what_a_server_would_run) {
    const uint64_t digest = digest_of(load(plain));
    ck_assert_uint_eq(digest, 2875179761932255804U); // stored worlds keep it, so it may never change
    ck_assert_uint_eq(digest_of(load(formatted("%sticks: 9\nexpect: [{tick: 0, get: d.Open, is: 0}]", plain))), digest);
    static const char *const edits[][2] = {
        {"seed: 7", "seed: 8"},     {"50.5", "50.6"},
        {"[5, 0, 0]", "[0, 5, 0]"}, {" one", " two"},
        {"tick: 3", "tick: 4"},     {"On: 1, Lock: 1", "Lock: 1, On: 1"},
        {"d.Open, 1", "d.Open, 0"}, {"seed: 7", "seed: 7\nplanet: mars"},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        ck_assert_uint_ne(digest_of(load(replaced(plain, edits[i][0], edits[i][1]))), digest);
}
END_TEST

START_TEST(units_and_defaults) {
    WorldFile file =
        load("planet: {pressure: 1 bar, temperature: -20 \xC2\xB0"
             "C}\n"
             "rooms: [{name: 12, cells: [[0, 0, 0], [0, 1, 0]], gas: {temperature: 20C}}]\n"
             "cells: [{at: [0, 1, 0], volume: 2 kL}]\n"
             "pipes: [{name: p, volume: 0.5 m3, gas: {pressure: 5 mpa, mix: {Oxygen: 25%, helium: .75}}},\n"
             "        {name: q, volume: 10, gas: {moles: {volatiles: 2 kmol}}},\n"
             "        {name: r, volume: 10, gas: Planet}]\n"
             "cables: [{name: c, supply: 2 kW}]\n"
             "rockets: [{name: lifter, state: inspace}]\n");
    assert_near(get(&file, "12.Pressure"), 101.325, 1e-12);
    assert_near(get(&file, "12.Temperature"), 293.15, 1e-12);
    assert_near(get(&file, "12.Volume"), 10000, 0);
    assert_near(get(&file, "p.Pressure"), 5000, 1e-12);
    assert_near(get(&file, "p.RatioOxygen"), 0.25, 1e-12);
    assert_near(get(&file, "q.TotalMoles"), 2000, 1e-12);
    assert_near(get(&file, "r.Pressure"), 100, 1e-12);
    assert_near(get(&file, "r.Temperature"), 253.15, 1e-12);
    assert_near(get(&file, "c.Supply"), 2000, 0);
    assert_near(get(&file, "lifter.State"), ROCKET_IN_SPACE, 0);
    ck_assert_uint_eq(file.ticks, 120);
    world_file_free(&file);
}
END_TEST

START_TEST(a_label_is_kept_as_it_was_typed) {
    static const char *const labels[] = {"007", "1.50", "On", "true", "\\ud83d\\ude80"};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        WorldFile file = load(formatted("things: [{type: pipe, at: [0, 0, 0], label: %s}]", labels[i]));
        ck_assert_str_eq(thing_at(&file.world->things, 0)->label, labels[i]);
        world_file_free(&file);
    }
}
END_TEST

START_TEST(a_world_is_named_after_its_file) {
    static const char *const cases[][3] = {{"My base (2).v1.yaml", "{}", "My-base-2-v1"},
                                           {"\xC3\xA9.yaml", "{}", "world"},
                                           {"a.b/plain", "{}", "plain"},
                                           {"stem.yaml", "name: own", "own"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        WorldFile file = load_source((WorldSource){.path = write_temp_file(cases[i][0], cases[i][1])});
        ck_assert_str_eq(file.world->name, cases[i][2]);
        world_file_free(&file);
    }
    WorldSource source = {.path = temp_path("stem.yaml"), .name = "given"};
    WorldFile file = load_source(source);
    ck_assert_str_eq(file.world->name, "given");
    world_file_free(&file);
    source.name = "../up";
    Error error;
    ck_assert(!world_file_load(&source, &file, &error));
}
END_TEST

TEST_SUITE("loading world files", the_way_a_file_is_saved_changes_nothing,
           on_survives_a_tool_that_takes_it_for_a_boolean, json_in_any_order_is_the_same_world,
           aliases_and_merges_stand_for_what_they_name, the_digest_follows_what_a_server_would_run, units_and_defaults,
           a_label_is_kept_as_it_was_typed, a_world_is_named_after_its_file)
