// What `check` warns of, and why a press does nothing.
#include "tests/support/served.h"
#include "tests/support/suite.h"

#include <glob.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define THING(keys)                                                                                                    \
    "pipes: [{name: a, volume: 10}, {name: b, volume: 10}]\nthings: [{name: it, at: [0, 0, 0], " keys "}]\n"
#define ROOM(gas) "rooms: [{name: hab, from: [0, 0, 0], to: [0, 0, 0], gas: " gas "}]\n"

static const char *warnings_of(const char *world) {
    const Outcome outcome = run_program(ATMOSD, "check", write_temp_file("world.yaml", world));
    assert_status(outcome, 0);
    return outcome.err;
}

START_TEST(each_slip_gets_its_warning) {
    static const char *const cases[][2] = {
        {ROOM("{temperature: 20}"), ":1: warning: temperature 20 has no unit, so it is 20 K, or -253.15 C"},
        {"planet: {pressure: 2, temperature: 21.5}", "[bare_temperature]"},
        {ROOM("air") "events: [{inject: [hab, {moles: {oxygen: 1}, temperature: 20}]}]", ":2: warning: temperature"},
        {THING("type: active_vent, logic: {On: 1}"), ":2: warning: active_vent \"it\" has no \"pipe\""},
        {THING("type: active_vent") "events: [{tick: 5, set: [it.On, 1]}]", "[no_pipe]"},
        {THING("type: passive_vent"), "[no_pipe]"},
        {THING("type: volume_pump, input: a"), "has no \"output\""},
        {THING("type: volume_pump, input: a, output: b, logic: {Setting: 50}"), "is cut to 10, the most"},
        {THING("type: volume_pump, input: a, output: b") "events: [{set: [it.Setting, -1]}]", "is cut to 0, the least"},
        {THING("type: led, logic: {Color: 40}"), "[value_cut]"},
        {THING("type: tank, prefab: StructureTankBig, pipe: a"), "[prefab_volume]"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) assert_contains(warnings_of(cases[i][0]), cases[i][1]);
}
END_TEST

START_TEST(what_is_meant_gets_no_warning) {
    static const char *const worlds[] = {
        ROOM("{temperature: 20 C}"),
        ROOM("{temperature: 293}"),
        "pipes: [{name: a, volume: 10, gas: {moles: {helium: 1}, temperature: 20 K}}]",
        "pipes: [{name: a, volume: 10, gas: {moles: {helium: 1}, temperature: 20.38171}}]",
        THING("type: active_vent"),
        THING("type: volume_pump, input: a, logic: {On: 0}"),
        THING("type: volume_pump, input: a, output: b, logic: {On: 1, Setting: 10}"),
        THING("type: memory, logic: {Setting: -1e30}"),
        THING("type: tank, prefab: StructureTankBig, volume: 100, pipe: a"),
        THING("prefab: StructureTankBig, pipe: a"),
    };
    for (size_t i = 0; i < COUNT(worlds); i++) ck_assert_str_eq(warnings_of(worlds[i]), "");
}
END_TEST

START_TEST(the_example_worlds_have_no_slips) {
    static const char *const codes[] = {"[bare_temperature]",   "[no_pipe]",       "_cut]",
                                        "[prefab_volume]",      "[press_ignored]", "[ra_lost]",
                                        "[field_not_simulated]"};
    glob_t found;
    ck_assert_int_eq(glob(ATMOS_SOURCE_DIR "/deploy/worlds/*.yaml", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *warnings = run_program(ATMOSD, "check", found.gl_pathv[i]).err;
        for (size_t code = 0; code < COUNT(codes); code++)
            ck_assert_msg(!strstr(warnings, codes[code]), "%s", warnings);
    }
    globfree(&found);
}
END_TEST

START_TEST(a_press_that_does_nothing_says_why) {
    static const char *const cases[][2] = {
        {"type: door, face: +x, logic: {Lock: 1}", "pressing door \"it\" does nothing: it is locked"},
        {"type: door, face: +x, logic: {On: 0}", "it is switched off"},
        {"type: door, face: +x, power: none", "it has no power"},
        {"type: door, face: +x, build_state: 0", "it is not fully built"},
        {"type: button, logic: {Lock: 1}", "it is locked"},
        {"type: lever, logic: {Lock: 1}", "it is locked"},
        {"type: console", "it has no airlock board"},
        {"type: console, board: airlock", "its board has not started"},
        {"type: console, logic: {On: 0}", "it is switched off"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_contains(warnings_of(formatted(THING("%s") "events: [{tick: 2, press: it}]", cases[i][0])), cases[i][1]);
    ck_assert_str_eq(warnings_of(THING("type: door, face: +x") "events: [{tick: 2, press: it}]"), "");
}
END_TEST

START_TEST(atmosctl_says_why_each_time) {
    Served served =
        serve_world(write_temp_file("world.yaml", THING("type: door, face: +x, logic: {Lock: 1}")), "--paused");
    for (int time = 0; time < 2; time++) {
        const Outcome outcome = served_ctl(&served, "press", "it");
        assert_status(outcome, 0);
        assert_contains(outcome.err, "it is locked");
    }
    const char *description = served_ctl(&served, "--json", "describe", "it").out;
    assert_contains(description, "\"press_obstacle\"");
    assert_status(served_ctl(&served, "set", "it.Lock", "0"), 0);
    ck_assert_str_eq(served_ctl(&served, "press", "it").err, "");
    ck_assert_str_eq(served_ctl(&served, "get", "it.Open").out, "1\n");
    assert_status(served_ctl(&served, "press", "nothing"), 1);
    served_stop(&served);
}
END_TEST

START_TEST(a_script_is_told_of_a_field_that_is_only_held) {
#define READER(field, more)                                                                                            \
    THING("type: ic_housing, pins: {d0: oven}, source: l r0 d0 " field "}, {name: oven, at: [0, 0, 0], " more)
    assert_contains(warnings_of(READER("ImportCount", "type: furnace")),
                    "ImportCount of furnace \"oven\" is not simulated");
    ck_assert(!strstr(warnings_of(READER("ImportCount", "type: furnace, logic: {ImportCount: 3}")), "not simulated"));
    ck_assert(!strstr(warnings_of(READER("Pressure", "type: furnace")), "not simulated"));
}
END_TEST

START_TEST(a_liquid_pipe_is_refused_on_a_network_for_gas) {
#define LIQUID_PIPE "{prefab: StructurePipeLiquidStraight, at: [0, 0, 0], pipe: a}"
    const char *path = write_temp_file("stated.yaml", "pipes: [{name: a, liquid: false}]\nthings: [" LIQUID_PIPE "]");
    const Outcome outcome = run_program(ATMOSD, "check", path);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "this piece is for liquid");
    path = write_temp_file("late.yaml", "pipes: [{name: a}]\nevents: [{tick: 1, spawn: " LIQUID_PIPE "}]");
    assert_contains(run_program(ATMOSD, "check", path).err, "\"a\" is a network for gas");
}
END_TEST

TEST_SUITE("slips", each_slip_gets_its_warning, what_is_meant_gets_no_warning, the_example_worlds_have_no_slips,
           a_press_that_does_nothing_says_why, atmosctl_says_why_each_time,
           a_script_is_told_of_a_field_that_is_only_held, a_liquid_pipe_is_refused_on_a_network_for_gas)
