// Every world that the project keeps passes under the real binary.
#include "common/base/text.h"
#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

#include <glob.h>

static void assert_all_pass(const char *pattern) {
    glob_t paths;
    ck_assert_int_eq(glob(pattern, 0, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        const Outcome outcome = run_program(ATMOSD, "run", "--json", paths.gl_pathv[i]);
        assert_status(outcome, 0);
        json_t *result = parse_json(outcome.out);
        ck_assert_int_gt(json_integer_value(json_object_get(result, "passed")), 0);
        json_decref(result);
    }
    globfree(&paths);
}

START_TEST(the_conformance_worlds_pass) { assert_all_pass(ATMOS_SOURCE_DIR "/tests/worlds/*.yaml"); }
END_TEST

START_TEST(the_demo_tells_its_stories) { assert_all_pass(ATMOS_SOURCE_DIR "/deploy/worlds/demo.yaml"); }
END_TEST

START_TEST(the_demo_neither_settles_nor_overfills_in_an_hour) {
    const Outcome outcome = run_program(ATMOSD, "run", ATMOS_SOURCE_DIR "/deploy/worlds/demo.yaml", "--ticks", "7300",
                                        "--why", "hab", "--json", "--trace", "hab.Pressure,hangar.Pressure");
    assert_status(outcome, 0);
    json_t *result = parse_json(outcome.out), *last = json_array_get(json_object_get(result, "trace"), 7200);
    assert_near(json_number_value(json_object_get(last, "hab.Pressure")), 98, 0.05);
    assert_near(json_number_value(json_object_get(last, "hangar.Pressure")), 101, 0.05);
    ck_assert_double_lt(json_number_value(json_object_get(json_object_get(result, "why"), "change")), -1);
    json_decref(result);
}
END_TEST

START_TEST(a_repair_to_the_demo_lasts_and_overfills_nothing) {
    const char *demo = read_whole_file(ATMOS_SOURCE_DIR "/deploy/worlds/demo.yaml", NULL);
    const char *events = strstr(demo, "\nevents:\n"), *expectations = strstr(demo, "\nexpect:\n");
    const char *first_event = events + strlen("\nevents:\n");
    Text repaired = {0};
    text_append(&repaired, demo, (size_t)(first_event - demo));
    text_printf(&repaired, "  - {tick: 5, remove: outside}\n"
                           "  - {tick: 5, remove: field}\n"
                           "  - {tick: 5, spawn: {type: wall, at: [9, 0, 9], face: +z}}\n");
    text_append(&repaired, first_event, (size_t)(expectations - first_event));
    // Sunshine and waste heat account for the margin.
    text_printf(&repaired, "\nexpect:\n"
                           "  - {ticks: [1200, 7300], get: hab.Pressure, is: 101.325, within: 1}\n"
                           "  - {ticks: [0, 7300], get: hangar.Pressure, is: 101.325, within: 1}\n"
                           "  - {ticks: [0, 7300], get: reserve.Pressure, max: 10000}\n");
    const Outcome outcome = run_program(ATMOSD, "run", "--json", write_temp_file("repaired.yaml", repaired.items));
    assert_status(outcome, 0);
    ck_assert_ptr_null(strstr(outcome.out, "event_refused"));
    list_free(&repaired);
}
END_TEST

TEST_SUITE("kept worlds", the_conformance_worlds_pass, the_demo_tells_its_stories,
           the_demo_neither_settles_nor_overfills_in_an_hour, a_repair_to_the_demo_lasts_and_overfills_nothing)
