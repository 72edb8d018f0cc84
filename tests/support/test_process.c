#include "tests/support/process.h"
#include "tests/support/suite.h"

START_TEST(a_program_gets_its_input_and_gives_both_outputs_and_its_status) {
    const Outcome outcome = run_with_input(ARGUMENTS("sh", "-c", "cat; echo oops >&2; exit 3"), "hello");
    assert_status(outcome, 3);
    ck_assert_str_eq(outcome.out, "hello");
    ck_assert_str_eq(outcome.err, "oops\n");
}

START_TEST(a_signal_shows_in_the_status) {
    Process process = process_start(ARGUMENTS("sh", "-c", "echo ready; exec sleep 100"), NULL);
    process_wait_for_text(&process, "ready");
    assert_status(process_stop(&process, SIGKILL), 128 + SIGKILL);
}

START_TEST(a_child_keeps_its_state_in_the_tests_folder) {
    write_temp_file("state/atmosd/mark", "here");
    ck_assert_str_eq(run_program("sh", "-c", "cat \"$XDG_STATE_HOME/atmosd/mark\"").out, "here");
}

TEST_SUITE("process", a_program_gets_its_input_and_gives_both_outputs_and_its_status, a_signal_shows_in_the_status,
           a_child_keeps_its_state_in_the_tests_folder)
