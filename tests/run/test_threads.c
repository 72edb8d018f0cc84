// --threads, through the real programs. tests/mixing/test_threads.c has the worlds that show that it changes no result.
#include "tests/support/process.h"
#include "tests/support/suite.h"

#include <glob.h>

static const char *stirred_hall(void) {
    return write_temp_file("hall.yaml", "rooms: [{name: hall, from: [0, 0, 0], to: [39, 24, 24], gas: air}]\n"
                                        "events: [{every: 1, inject: [cell/20/9/9, {moles: {oxygen: 50}}]}]\n");
}

static size_t thread_count(const Process *process) {
    glob_t found;
    if (glob(formatted("/proc/%d/task/*", (int)process->pid), 0, NULL, &found)) return 0;
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void assert_reaches_three_threads(const char *const *arguments) {
    Process process = process_start(arguments, NULL);
    while (thread_count(&process) < 3) {
        ck_assert(process_is_running(&process));
        sleep_ms(10);
    }
    process_stop(&process, SIGKILL);
}

START_TEST(run_and_forecast_start_the_threads_that_they_are_given) {
    assert_reaches_three_threads(ARGUMENTS(ATMOSD, "run", stirred_hall(), "--ticks", "20000", "--threads", "3"));
    assert_reaches_three_threads(ARGUMENTS(ATMOSD, "forecast", stirred_hall(), "--for", "3h", "--threads", "3"));
}
END_TEST

START_TEST(what_a_server_did_on_four_threads_replays_on_one) {
    const char *state = temp_path("kept");
    Process server = process_start(ARGUMENTS(ATMOSD, "serve", stirred_hall(), "--state", state, "--paused", "--listen",
                                             "127.0.0.1:0", "--http", "off", "--threads", "4"),
                                   NULL);
    process_wait_for_text(&server, "listening on");
    assert_status(run_program(ATMOSCTL, "--state", state, "step", "20"), 0);
    assert_status(process_stop(&server, SIGTERM), 0);
    const Outcome replayed = run_program(ATMOSD, "replay", state, "--threads", "1", "--json");
    assert_status(replayed, 0);
    json_t *ran =
        parse_json(run_program(ATMOSD, "run", stirred_hall(), "--ticks", "20", "--threads", "2", "--json").out);
    assert_contains(replayed.out, json_string_value(json_object_get(ran, "hash")));
    json_decref(ran);
}
END_TEST

START_TEST(a_number_of_threads_out_of_range_is_refused) {
    static const char *const commands[] = {"run", "forecast", "replay", "serve"};
    for (int i = 0; i < 4; i++) {
        const Outcome outcome = run_program(ATMOSD, commands[i], stirred_hall(), "--threads", i % 2 ? "0" : "65");
        assert_status(outcome, 2);
        assert_contains(outcome.err, "--threads");
    }
}
END_TEST

TEST_SUITE("--threads", run_and_forecast_start_the_threads_that_they_are_given,
           what_a_server_did_on_four_threads_replays_on_one, a_number_of_threads_out_of_range_is_refused)
