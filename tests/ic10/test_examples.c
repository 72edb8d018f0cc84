// The example worlds, and scripts on a live server, through the real programs.
#include "common/base/text.h"
#include "tests/support/served.h"
#include "tests/support/suite.h"

#include <stdlib.h>

#define EXAMPLE(name) ATMOS_SOURCE_DIR "/deploy/worlds/" name

static const char *replaced(const char *path, const char *old, const char *new) {
    const char *text = read_whole_file(path, NULL), *at = strstr(text, old);
    ck_assert_msg(at, "%s has no \"%s\"", path, old);
    return formatted("%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

START_TEST(the_working_examples_pass_with_no_notice) {
    const Outcome outcome = run_program(ATMOSD, "run", EXAMPLE("airlock.yaml"), EXAMPLE("held-at-pressure.yaml"));
    assert_status(outcome, 0);
    ck_assert_str_eq(outcome.err, "");
}
END_TEST

START_TEST(run_and_check_both_catch_the_on_mistake) {
    for (int check = 0; check < 2; check++) {
        const Outcome outcome = run_program(ATMOSD, check ? "check" : "run", EXAMPLE("on-mistake.yaml"));
        assert_status(outcome, 0);
        assert_contains(outcome.err, "blast_door \"door\" by on-mistake.ic10 in ic_housing \"controller\", line 6");
        assert_contains(outcome.err, "[first_write_seals]");
    }
}
END_TEST

START_TEST(the_airlocks_expectations_catch_a_broken_script) {
    const char *world = write_temp_file("airlock.yaml", read_whole_file(EXAMPLE("airlock.yaml"), NULL));
    const char *const breaks[][3] = {
        {"s d1 Open 0", "s d1 Open 1", "inner.Open: wanted 0 when outer.Open is 1, found 1"},
        {"bgtz now empty", "move now 0", "lock.Pressure: wanted"}};
    for (size_t i = 0; i < COUNT_OF(breaks); i++) {
        write_temp_file("airlock.ic10", replaced(EXAMPLE("airlock.ic10"), breaks[i][0], breaks[i][1]));
        const Outcome outcome = run_program(ATMOSD, "run", world);
        assert_status(outcome, 1);
        assert_contains(formatted("%s%s", outcome.out, outcome.err), breaks[i][2]);
    }
}
END_TEST

START_TEST(the_demo_has_the_same_airlock_script) {
    Text indented = {0};
    char *rest = read_whole_file(EXAMPLE("airlock.ic10"), NULL);
    for (const char *line; (line = strsep(&rest, "\n")) && rest;)
        text_printf(&indented, "%s%s\n", *line ? "      " : "", line);
    assert_contains(read_whole_file(EXAMPLE("demo.yaml"), NULL), indented.items);
    list_free(&indented);
}
END_TEST

static double served_get(Served *served, const char *path) {
    const Outcome outcome = served_ctl(served, "get", path);
    assert_status(outcome, 0);
    return strtod(outcome.out, NULL);
}

START_TEST(a_cycle_goes_on_through_a_bad_script_and_a_restart) {
    Served served = serve_world(EXAMPLE("airlock.yaml"), "--paused");
    assert_status(served_ctl(&served, "step", "15"), 0);
    const Outcome refused =
        served_ctl(&served, "program", "controller", write_temp_file("bad.ic10", "yield\nmvoe r0 1"));
    ck_assert_int_ne(refused.status, 0);
    assert_contains(refused.err, "line 1 (counting from 0): UnrecognisedInstruction");
    served_stop(&served);

    served = serve_in_folder(served.state_folder, ARGUMENTS(EXAMPLE("airlock.yaml"), "--paused"));
    ck_assert(served_get(&served, "inner-vent.On") == 1 && served_get(&served, "outer.Open") == 0);
    assert_status(served_ctl(&served, "step", "85"), 0);
    ck_assert(served_get(&served, "outer.Open") == 1);
    assert_status(served_ctl(&served, "program", "controller", write_temp_file("shut.ic10", "s d1 Open 0")), 0);
    assert_status(served_ctl(&served, "step", "1"), 0);
    ck_assert(served_get(&served, "outer.Open") == 0);
    served_stop(&served);
}
END_TEST

TEST_SUITE("examples", the_working_examples_pass_with_no_notice, run_and_check_both_catch_the_on_mistake,
           the_airlocks_expectations_catch_a_broken_script, the_demo_has_the_same_airlock_script,
           a_cycle_goes_on_through_a_bad_script_and_a_restart)
