// Seeing what a chip did: --trace-chip, `inspect`, aliases as fields, and calls that lose ra.
#include "tests/support/served.h"
#include "tests/support/suite.h"

static const char script[] = "alias level r3\nalias hatch d0\n"
                             "start:\n"
                             "add level level 2 # a comment\n"
                             "jal save\n"
                             "l r0 hatch Open\n"
                             "s hatch Open 7\n"
                             "yield\n"
                             "j start\n"
                             "save:\n"
                             "push level\n"
                             "j ra\n";

static const char *world_with(const char *source, const char *rest) {
    write_temp_file("chip.ic10", source);
    return write_temp_file(
        "world.yaml", formatted("things:\n"
                                "- {name: ic, type: ic_housing, at: [0, 0, 0], pins: {d0: door}, script: chip.ic10}\n"
                                "- {name: door, type: door, at: [0, 0, 0], face: +x}\n%s\n",
                                rest));
}

static void assert_member(const json_t *map, const char *key, const char *wanted) {
    char *found = json_dumps(json_object_get(map, key), JSON_ENCODE_ANY | JSON_COMPACT | JSON_SORT_KEYS);
    ck_assert_pstr_eq(found, wanted);
    free(found);
}

START_TEST(each_line_is_printed_with_what_it_read_and_wrote) {
    const Outcome outcome = run_program(ATMOSD, "run", world_with(script, ""), "--ticks", "2", "--trace-chip", "ic");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "tick 1  line 3    add level level 2  ");
    assert_contains(outcome.out, "read level = 2; wrote level = 4\n");
    assert_contains(outcome.out, "wrote ra = 5; jumped to 9\n");
    assert_contains(outcome.out, "read level = 2; wrote stack[0] = 2, sp = 1\n");
    assert_contains(outcome.out, "read door.Open = 0; wrote r0 = 0\n");
    assert_contains(outcome.out, "wrote door.Open = 1\n");
    ck_assert(!strstr(outcome.out, "comment"));
}
END_TEST

START_TEST(json_has_the_lines_and_their_errors) {
    const char *path = world_with("lb r1 HASH(\"StructureCompositeDoor\") On Sum\npop r0\n", "");
    json_t *json = parse_json(run_program(ATMOSD, "run", path, "--ticks", "1", "--trace-chip", "ic", "--json").out);
    const json_t *rows = json_object_get(json, "chip_trace");
    ck_assert_uint_eq(json_array_size(rows), 2);
    assert_member(json_array_get(rows, 0), "read", "{\"batch.On\":1}");
    assert_member(json_array_get(rows, 1), "error", "\"StackUnderFlow\"");
    json_decref(json);
}
END_TEST

START_TEST(only_a_chip_can_be_traced) {
    const Outcome outcome = run_program(ATMOSD, "run", world_with(script, ""), "--trace-chip", "door");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "holds no chip");
    const char *late = world_with(script, "events: [{tick: 2, spawn: {name: late, type: ic_housing, at: [1, 0, 0], "
                                          "source: move r0 5}}]\nticks: 4");
    assert_contains(run_program(ATMOSD, "run", late, "--trace-chip", "late").out, "tick 3  line 0    move r0 5");
}
END_TEST

START_TEST(tracing_changes_no_result) {
    // It runs out of lines in each tick, sleeps, draws random numbers and ends.
    const char *path = world_with("rand r1\nadd r2 r2 r1\nadd r0 r0 1\nblt r0 100 0\nsleep 1\npush r2\n", "ticks: 9");
    const char *paths = "ic.r0,ic.r2,ic.sp,ic.LineNumber";
    json_t *plain = parse_json(run_program(ATMOSD, "run", path, "--json", "--trace", paths).out);
    json_t *traced = parse_json(run_program(ATMOSD, "run", path, "--json", "--trace", paths, "--trace-chip", "ic").out);
    ck_assert_uint_eq(json_array_size(json_object_get(traced, "chip_trace")), 402);
    json_object_del(traced, "chip_trace");
    ck_assert(json_equal(plain, traced));
    json_decref(plain);
    json_decref(traced);
}
END_TEST

START_TEST(sp_ra_and_aliases_are_fields) {
    const char *path = world_with(script, "expect:\n- {tick: 2, get: ic.level, is: 4}\n- {tick: 2, get: ic.sp, is: 2}\n"
                                          "- {tick: 2, get: ic.ra, is: 5}");
    const Outcome outcome = run_program(ATMOSD, "run", path, "--trace", "ic.level,ic.sp");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "2,4,2\n");
    assert_status(run_program(ATMOSD, "run", path, "--trace", "ic.levl"), 2);
    assert_status(run_program(ATMOSD, "run", path, "--trace", "ic.hatch"), 2);
}
END_TEST

START_TEST(the_first_inspection_has_lines_stack_and_aliases) {
    Served served = serve_world(world_with(script, ""), "--paused");
    assert_status(served_ctl(&served, "step", "2"), 0);
    json_t *json = parse_json(served_ctl(&served, "--json", "inspect", "ic").out);
    assert_member(json, "lines", "[8,2,3,4,9,10,11,5,6,7]");
    assert_member(json, "stack", "[2,4]");
    assert_member(json, "aliases", "{\"level\":4,\"ra\":5,\"sp\":2}");
    assert_member(json, "bindings", "{\"db\":\"db\",\"hatch\":\"d0\",\"level\":\"r3\",\"ra\":\"r17\",\"sp\":\"r16\"}");
    json_decref(json);
    ck_assert_str_eq(served_ctl(&served, "get", "ic.level").out, "4\n");
    assert_status(served_ctl(&served, "set", "ic.On", "0"), 0);
    assert_status(served_ctl(&served, "step", "1"), 0);
    json = parse_json(served_ctl(&served, "--json", "describe", "ic").out);
    assert_member(json, "lines", "[]");
    json_decref(json);
    served_stop(&served);
}
END_TEST

START_TEST(a_large_world_records_a_chip_only_for_a_while_after_a_question) {
    const char *buttons = "";
    for (int i = 0; i < 256; i++) buttons = formatted("%s- {type: button, at: [0, 0, 0]}\n", buttons);
    Served served = serve_world(world_with("yield\nj 0", buttons), "--paused");
    static const char *const steps[][2] = {{"2", "null"}, {"1", "[1,0]"}, {"300", "null"}, {"200", "[1,0]"}};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        assert_status(served_ctl(&served, "step", steps[i][0]), 0);
        json_t *json = parse_json(served_ctl(&served, "--json", "inspect", "ic").out);
        assert_member(json, "lines", steps[i][1]);
        json_decref(json);
    }
    served_stop(&served);
}
END_TEST

static bool loses_ra(const char *outer) {
    const char *source = formatted("main:\njal outer\nyield\nj main\nouter:\n%s\ninner:\nadd r0 r0 1\nj ra\n", outer);
    return strstr(run_program(ATMOSD, "check", write_temp_file("calls.ic10", source)).err, "[ra_lost]");
}

START_TEST(a_nested_call_that_loses_ra_is_reported) {
    ck_assert(loses_ra("jal inner\nj ra"));
    ck_assert(loses_ra("beqzal r1 inner\nbnez r2 out\nmove r3 1\nout:\nj ra"));
    ck_assert(loses_ra("push ra\njal inner\nj ra"));
    ck_assert(!loses_ra("push ra\njal inner\npop ra\nj ra"));
    ck_assert(!loses_ra("move r9 ra\njal inner\nj r9"));
    ck_assert(!loses_ra("move r9 ra\njal inner\nmove r17 r9\nj ra"));
    ck_assert(!loses_ra("jal inner\nj main"));
    ck_assert(!loses_ra("j inner"));
    const Outcome outcome = run_program(ATMOSD, "run", world_with("jal 2\nj 0\njal 4\nj ra\nj ra", ""));
    assert_contains(outcome.err, "\"j ra\" on line 3 goes back to line 3");
}
END_TEST

TEST_SUITE("what a chip did", each_line_is_printed_with_what_it_read_and_wrote, json_has_the_lines_and_their_errors,
           only_a_chip_can_be_traced, tracing_changes_no_result, sp_ra_and_aliases_are_fields,
           the_first_inspection_has_lines_stack_and_aliases,
           a_large_world_records_a_chip_only_for_a_while_after_a_question, a_nested_call_that_loses_ra_is_reported)
