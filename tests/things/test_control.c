// The formulas of logic units, and what consoles and units say. tests/worlds/control-*.yaml have the rest.
#include "tests/support/process.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

static const struct {
    const char *type;
    int mode;
    double a, b, result;
} cases[] = {
    {"math", 0, 7, 2, 9},           {"math", 1, 7, 2, 5},         {"math", 2, 7, 2, 14},
    {"math", 3, 7, 2, 3.5},         {"math", 4, -7, 2, -1},       {"math", 5, 0, 3, 90},
    {"math", 6, 7, 2, 49},          {"math", 7, 2, 8, 3},         {"compare", 0, 1, 1 + 5e-8, 1},
    {"compare", 0, 1, 1 + 2e-7, 0}, {"compare", 1, 2, 1, 1},      {"compare", 2, 2, 1, 0},
    {"compare", 3, 2, 1, 1},        {"gate", 0, 1, 0.001, 0},     {"gate", 0, 1, 0.002, 1},
    {"gate", 1, 0, 1, 1},           {"gate", 2, 1, 1, 0},         {"gate", 3, 1, 0, 1},
    {"gate", 4, -1, 0, 1},          {"gate", 5, 1, 1, 1},         {"min_max", 0, 1, 2, 2},
    {"min_max", 1, 1, 2, 2},        {"min_max", 2, 1, 2, 1},      {"select", 0, 0, 5, 0},
    {"select", 0, 1, 5, 5},         {"math_unary", 0, 1.2, 0, 2}, {"math_unary", 1, -1.2, 0, -2},
    {"math_unary", 2, -3, 0, 3},    {"math_unary", 3, M_E, 0, 1}, {"math_unary", 4, 1, 0, M_E},
    {"math_unary", 5, 2.5, 0, 2},   {"math_unary", 7, 9, 0, 3},   {"math_unary", 8, 30, 0, 0.5},
    {"math_unary", 9, 60, 0, 0.5},  {"math_unary", 10, 45, 0, 1}, {"math_unary", 11, 0.5, 0, 30},
    {"math_unary", 12, 0.5, 0, 60}, {"math_unary", 13, 1, 0, 45}, {"math_unary", 14, 0.001, 0, 1},
    {"math_unary", 14, 1, 0, 0},
};

static World *world_with_unit(const char *type, int mode, double a, double b) {
    const char *inputs = !strcmp(type, "select") ? "[a, b, a]" : !strcmp(type, "math_unary") ? "a" : "[a, b]";
    return world_of(formatted("things:\n"
                              "- {name: a, type: memory, at: [0, 0, 0], logic: {Setting: %.17g}}\n"
                              "- {name: b, type: memory, at: [0, 0, 0], logic: {Setting: %.17g}}\n"
                              "- {name: unit, type: logic_%s, at: [0, 0, 0], inputs: %s, logic: {Mode: %d}}\n",
                              a, b, type, inputs, mode));
}

START_TEST(each_mode_gives_its_result) {
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        World *world = world_with_unit(cases[i].type, cases[i].mode, cases[i].a, cases[i].b);
        scene_run(world, 1);
        const double result = scene_get(world, "unit.Setting");
        ck_assert_msg(fabs(result - cases[i].result) < 1e-12 && scene_get(world, "unit.Error") == 0, "%s %d gives %g",
                      cases[i].type, cases[i].mode, result);
        world_destroy(world);
    }
}
END_TEST

START_TEST(rand_spreads_from_zero_up_to_its_input) {
    World *world = world_with_unit("math_unary", 6, 10, 0);
    double least = INFINITY, most = -INFINITY;
    for (int tick = 0; tick < 200; tick++) {
        scene_run(world, 1);
        least = fmin(least, scene_get(world, "unit.Setting"));
        most = fmax(most, scene_get(world, "unit.Setting"));
    }
    ck_assert(least >= 0 && least < 1 && most > 9 && most < 10);
    world_destroy(world);
}
END_TEST

START_TEST(a_notice_names_the_unit_that_wrote) {
    World *world = world_of("things:\n"
                            "- {name: zero, type: memory, at: [0, 0, 0]}\n"
                            "- {name: hatch, type: door, at: [0, 0, 0], face: +x}\n"
                            "- {name: relay, type: logic_writer, at: [0, 0, 0], from: zero, to: hatch, field: On}\n");
    scene_run(world, 1);
    assert_contains(notice_text(world, "on_is_not_open"), "by logic_writer \"relay\":");
    world_destroy(world);
}
END_TEST

START_TEST(only_a_press_while_it_is_off_gives_a_notice) {
    const Outcome outcome =
        run_program(ATMOSD, "run", "--json", ATMOS_SOURCE_DIR "/tests/worlds/control-airlocks.yaml");
    json_t *result = parse_json(outcome.out);
    ck_assert(json_is_array(json_object_get(result, "notices")));
    const json_t *notices = json_object_get(result, "notices");
    ck_assert_uint_eq(json_array_size(notices), 1);
    assert_contains(json_string_value(json_object_get(json_array_get(notices, 0), "text")), "it is switched off");
    json_decref(result);
}
END_TEST

START_TEST(a_wrong_key_is_named) {
    static const char *const mistakes[][2] = {
        {"logic_reader, field: Presure", "Pressure"},
        {"logic_reader, field: Supply", "one of the game's fields"},
        {"logic_reader, from: nothing", "nothing"},
        {"logic_batch_reader, method: Mean", "Average, Sum, Minimum or Maximum"},
        {"logic_math, name: it, inputs: [it, it, it]", "inputs lists at most 2"},
        {"console, board: lock", "airlock, advanced_airlock or none"},
        {"memory, data: [mains, mains, mains, mains]", "up to three"},
        {"light, power: main", "mains"},
        {"light, power_output: mains", "has no key"},
        {"battery, charge: 4 MJ", "charge"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const char *path =
            write_temp_file("w.yaml", formatted("things:\n- {at: [0, 0, 0], type: %s}\n", mistakes[i][0]));
        const Outcome outcome = run_program(ATMOSD, "run", path);
        assert_status(outcome, 2);
        assert_contains(outcome.err, mistakes[i][1]);
    }
}
END_TEST

TEST_SUITE("control", each_mode_gives_its_result, rand_spreads_from_zero_up_to_its_input,
           a_notice_names_the_unit_that_wrote, only_a_press_while_it_is_off_gives_a_notice, a_wrong_key_is_named)
