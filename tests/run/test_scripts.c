// Scripts as `check`, `run` and the loader meet them.
#include "common/values/values.h"
#include "server/worldfile/world_file.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

#define STATION(housing)                                                                                               \
    "things:\n"                                                                                                        \
    "- {name: chip, type: ic_housing, at: [0, 0, 0], pins: {d0: hatch}, " housing "}\n"                                \
    "- {name: hatch, type: door, at: [0, 0, 0], face: +x}\n"

static const char *station_with(const char *script, const char *rest) {
    write_temp_file("base/scripts/chip.ic10", script);
    return write_temp_file("base/world.yaml", formatted(STATION("script: scripts/chip.ic10") "%s\n", rest));
}

static uint64_t digest_of(const char *path) {
    WorldFile file;
    Error error;
    ck_assert_msg(world_file_load(&(WorldSource){.path = path}, &file, &error), "%s", error.message);
    const uint64_t digest = file.digest;
    world_file_free(&file);
    return digest;
}

START_TEST(a_script_is_found_beside_its_world_however_it_was_saved) {
    const char *path = station_with("\xEF\xBB\xBF# T\xFCr\r\ns d0 Open 1",
                                    "events:\n"
                                    "- {tick: 1, spawn: {name: late, type: ic_housing, at: [1, 0, 0], script: two}}\n"
                                    "- {tick: 2, program: [chip, move r1 5]}\n"
                                    "expect:\n"
                                    "- {tick: 1, get: hatch.Open, is: 1}\n"
                                    "- {tick: 2, get: late.r0, is: 2}\n"
                                    "- {tick: 3, get: chip.r1, is: 5}");
    write_temp_file("base/two", "move r0 2\n");
    const Outcome outcome = run_program(ATMOSD, "run", path);
    assert_status(outcome, 0);
    assert_contains(outcome.out, "3 passed");
}
END_TEST

START_TEST(latin_1_reads_as_utf_8_does_in_check_and_in_a_housing) {
    const char *script = "alias T\xFCr r0\nalias T\xE4r r1\nmove\xA0T\xFCr 1";
    assert_status(run_program(ATMOSD, "check", write_temp_file("old.ic10", script)), 0);
    const char *path = station_with(script, "expect: [{tick: 1, get: chip.r0, is: 1}]");
    assert_status(run_program(ATMOSD, "run", path), 0);
    const uint64_t digest = digest_of(path);
    ck_assert_uint_eq(digest_of(station_with("alias Tür r0\nalias Tär r1\nmove\u00A0Tür 1", "")), digest);
}
END_TEST

START_TEST(the_digest_covers_the_text_of_scripts) {
    const uint64_t digest = digest_of(station_with("yield\nj 0\n", ""));
    ck_assert_uint_eq(digest_of(station_with("\xEF\xBB\xBFyield\r\nj 0\r\n", "")), digest);
    ck_assert_uint_eq(digest_of(write_temp_file("inline.yaml", STATION("source: \"yield\\nj 0\\n\""))), digest);
    ck_assert_uint_ne(digest_of(station_with("yield\nj 1\n", "")), digest);

    const char *path = write_temp_file("late.yaml", "events: [{spawn: {type: ic_housing, at: [0, 0, 0], script: s}}]");
    write_temp_file("s", "yield");
    const uint64_t before = digest_of(path);
    write_temp_file("s", "sleep 1");
    ck_assert_uint_ne(digest_of(path), before);
}
END_TEST

START_TEST(nothing_but_a_world_on_disk_opens_a_script) {
    const char *script = write_temp_file("there.ic10", "yield");
    const char *text = formatted("things: [{type: ic_housing, at: [0, 0, 0], script: \"%s\"}]", script);
    WorldFile file;
    Error error;
    ck_assert(!world_file_load(&(WorldSource){.bytes = text, .length = strlen(text)}, &file, &error));
    assert_contains(error.message, "give its text as \"source\"");

    const Value pairs[] = {value_of_text("type"), value_of_text("ic_housing"), value_of_text("script"),
                           value_of_text(script)};
    const Value thing = {.kind = VALUE_MAP, .count = 2, .items = pairs};
    ck_assert(
        !command_check(command_find("spawn", NULL), &(Value){.kind = VALUE_LIST, .count = 1, .items = &thing}, &error));
    assert_contains(error.message, "give its text as \"source\"");
}
END_TEST

START_TEST(a_script_that_does_not_load_is_bad_input) {
    Outcome outcome = run_program(ATMOSD, "run", station_with("yield\nmvoe r0 1\n", ""));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "world.yaml:2:76: error: ");
    assert_contains(outcome.err, "scripts/chip.ic10");
    assert_contains(outcome.err, "mvoe");

    outcome = run_program(ATMOSD, "run", write_temp_file("lost.yaml", STATION("script: absent.ic10")));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "absent.ic10: cannot open it");
    assert_contains(run_program(ATMOSD, "run", write_temp_file("both.yaml", STATION("script: a, source: b"))).err,
                    "not both");
}
END_TEST

START_TEST(check_finds_the_faults_of_events_too_late_for_its_trial) {
    write_temp_file("base/late.ic10", "yield\nmvoe r0 1");
    static const struct {
        const char *command, *place, *cause;
    } faults[] = {
        {"program: [chip, mvoe r0 1]", "5:34", "line 0 (counting from 0): UnrecognisedInstruction"},
        {"spawn: {type: ic_housing, at: [1, 0, 0], source: move r0}", "5:67", "IncorrectArgumentCount"},
        {"spawn: {type: ic_housing, at: [1, 0, 0], script: late.ic10}", "5:67", "late.ic10 does not load: line 1"},
        {"spawn: {type: ic_housing, at: [1, 0, 0], pins: {d0: hutch}}", "5:70", "did you mean \"hatch\""},
        {"spawn: {type: arm_dock, at: [1, 0, 0], vent: absent}", "5:63", "absent"},
        {"spawn: {type: memory, at: [1, 0, 0], logic: {Open: 1}}", "5:", "has no field Open"},
        {"spawn: {type: tank, at: [1, 0, 0], volume: 0}", "5:", "volume"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *path = station_with("yield", formatted("events:\n- {tick: 100000, %s}", faults[i].command));
        const Outcome outcome = run_program(ATMOSD, "check", path);
        assert_status(outcome, 2);
        assert_contains(outcome.err, formatted("world.yaml:%s", faults[i].place));
        assert_contains(outcome.err, faults[i].cause);
    }
    const char *pinned_to_a_spawn = "events:\n- {tick: 2, spawn: {type: ic_housing, at: [1, 0, 0], pins: {d0: cell}}}\n"
                                    "- {tick: 1, spawn: {name: cell, type: memory, at: [1, 0, 0]}}";
    assert_status(run_program(ATMOSD, "run", station_with("yield", pinned_to_a_spawn)), 0);
}
END_TEST

START_TEST(a_chip_in_error_fails_a_run_unless_that_is_expected) {
    const Outcome outcome = run_program(ATMOSD, "run", station_with("s d1 Open 1", ""));
    assert_status(outcome, 1);
    assert_contains(outcome.out, "chip ends in error: ");
    assert_status(
        run_program(ATMOSD, "run", station_with("s d1 Open 1", "expect: [{tick: 2, get: chip.Error, is: 1}]")), 0);
}
END_TEST

START_TEST(notices_warn_and_fail_nothing) {
    const char *path = station_with("s d0 On 0\nyield\nj 0", "");
    const Outcome run = run_program(ATMOSD, "run", path), check = run_program(ATMOSD, "check", path);
    assert_status(run, 0);
    assert_contains(run.err, "world.yaml: notice: tick ");
    assert_status(check, 0);
    assert_contains(check.err, "world.yaml: warning: tick ");
    assert_contains(check.err, "Open");
    assert_contains(check.out, "world.yaml: ok, with 1 warning");
    json_t *json = parse_json(run_program(ATMOSD, "run", "--json", path).out);
    ck_assert_uint_eq(json_array_size(json_object_get(json, "notices")), 1);
    json_decref(json);
}
END_TEST

START_TEST(check_goes_by_the_extension_and_reports_every_file) {
    const char *good = write_temp_file("no extension", "yield"), *bad = write_temp_file("bad.MIPS", "yield\nfly r0");
    const char *world = write_temp_file("W.YML", "events: [{tick: 3, every: 1, remove: face/0/0/0/+x}]");
    const Outcome outcome = run_program(ATMOSD, "check", bad, good, world);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "bad.MIPS:2: error: ");
    assert_contains(outcome.err, "W.YML: warning: tick 3: the event \"remove\" on line 1 was refused");
    ck_assert_str_eq(outcome.out, formatted("%s: ok\n%s: ok, with 1 warning\n", good, world));

    json_t *json = parse_json(run_program(ATMOSD, "check", "--json", bad).out);
    int ok, line;
    const char *kind;
    ck_assert_int_eq(json_unpack(json, "{sb ss s{si}}", "ok", &ok, "kind", &kind, "error", "line", &line), 0);
    ck_assert(!ok && line == 2 && strcmp(kind, "script") == 0);
    json_decref(json);
}
END_TEST

TEST_SUITE("scripts in check and run", a_script_is_found_beside_its_world_however_it_was_saved,
           latin_1_reads_as_utf_8_does_in_check_and_in_a_housing, the_digest_covers_the_text_of_scripts,
           nothing_but_a_world_on_disk_opens_a_script, a_script_that_does_not_load_is_bad_input,
           check_finds_the_faults_of_events_too_late_for_its_trial, a_chip_in_error_fails_a_run_unless_that_is_expected,
           notices_warn_and_fail_nothing, check_goes_by_the_extension_and_reports_every_file)
