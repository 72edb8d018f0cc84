// Every world that the project keeps passes under the real binary.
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
    assert_near(json_number_value(json_object_get(last, "hab.Pressure")), 101, 0.05);
    assert_near(json_number_value(json_object_get(last, "hangar.Pressure")), 101, 0.05);
    ck_assert_double_lt(json_number_value(json_object_get(json_object_get(result, "why"), "change")), -1);
    json_decref(result);
}
END_TEST

TEST_SUITE("kept worlds", the_conformance_worlds_pass, the_demo_tells_its_stories,
           the_demo_neither_settles_nor_overfills_in_an_hour)
