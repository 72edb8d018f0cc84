#include "tests/support/served.h"
#include "tests/support/suite.h"

#include <sys/stat.h>
#include <unistd.h>

static double figure(const json_t *report, const char *key) {
    ck_assert_msg(json_is_number(json_object_get(report, key)), "no %s in the report", key);
    return json_number_value(json_object_get(report, key));
}

static json_t *passing_report(Outcome outcome, unsigned observers) {
    assert_status(outcome, 0);
    json_t *report = parse_json(outcome.out);
    ck_assert(json_is_true(json_object_get(report, "ok")));
    ck_assert_double_eq(figure(report, "observers"), observers);
    ck_assert_double_ge(figure(report, "frames"), observers);
    ck_assert_double_eq(figure(report, "hash_mismatches"), 0);
    ck_assert_double_ge(figure(report, "clone_calls"), observers);
    ck_assert_double_eq(figure(report, "clone_refused"), figure(report, "clone_calls"));
    ck_assert_double_le(figure(report, "ledger_error"), 1e-9);
    return report;
}

static void use_own_temp_folder(void) {
    ck_assert_int_eq(mkdir(temp_path("tmp"), 0700), 0);
    setenv("TMPDIR", temp_path("tmp"), 1);
}

START_TEST(the_demo_passes_and_nothing_is_left_behind) {
    use_own_temp_folder();
    setenv("ATMOSD_CONFIG", temp_path("meant-for-another-server.yaml"), 1);
    json_t *report =
        passing_report(run_program(ATMOS_SOAK, "--observers", "40", "--seconds", "2", "--seed", "1", "--json"), 40);
    ck_assert_double_gt(figure(report, "commands"), figure(report, "commands_refused"));
    ck_assert_double_le(figure(report, "delay_p50_ms"), figure(report, "delay_p99_ms"));
    json_decref(report);
    ck_assert_int_eq(rmdir(temp_path("tmp")), 0);
}

START_TEST(chaos_brings_every_kind_of_visitor_and_a_kill) {
    json_t *report = passing_report(run_program(ATMOS_SOAK, "--chaos", "--players", "30", "--observers", "20",
                                                "--seconds", "3", "--seed", "2", "--json"),
                                    20);
    ck_assert_double_ge(figure(report, "kills"), 1);
    ck_assert_double_ge(figure(report, "rewinds"), 1);
    ck_assert_double_ge(figure(report, "forbidden"), 1);
    ck_assert_double_ge(figure(report, "keyed_commands"), 20);
    ck_assert_double_eq(figure(report, "keyed_applied_once"), figure(report, "keyed_commands"));
    ck_assert_double_ge(figure(report, "snapshots"), 2 * 20);
    const char *kind;
    json_t *visits;
    ck_assert_uint_eq(json_object_size(json_object_get(report, "visits")), 9);
    json_object_foreach(json_object_get(report, "visits"), kind, visits)
        ck_assert_msg(json_integer_value(visits) > 0, "no %s visitor came", kind);
    json_decref(report);
}

START_TEST(an_outside_client_is_cut_off_and_seen_to_come_back) {
    Process soak = process_start(
        ARGUMENTS(ATMOS_SOAK, "--listen", "0", "--observers", "2", "--seconds", "4", "--seed", "6", "--json"), NULL);
    process_wait_for_text(&soak, "sign in as a player");
    const char *address = strtok(strstr(read_whole_file(soak.err_path, NULL), "127.0.0.1:"), ",");
    Process watcher = process_start(ARGUMENTS(ATMOSCTL, "--server", address, "watch"), NULL);
    json_t *report = passing_report(process_wait(&soak), 2);
    process_stop(&watcher, SIGKILL);
    const json_t *outside = json_object_get(report, "outside");
    ck_assert_uint_eq(json_array_size(outside), 1);
    const json_t *guest = json_array_get(outside, 0);
    ck_assert_double_gt(figure(guest, "bytes"), 0);
    ck_assert_double_ge(figure(guest, "cuts"), 1);
    ck_assert_double_eq(figure(guest, "returns"), figure(guest, "cuts"));
    ck_assert_double_ge(figure(guest, "snapshots"), 1);
    json_decref(report);
    assert_status(run_program(ATMOS_SOAK, "--listen", "99999"), 2);
}

// Held still past the server's limit on half-sent messages, as on a swamped machine.
START_TEST(a_soak_that_is_starved_does_not_blame_the_server) {
    Process soak = process_start(
        ARGUMENTS(ATMOS_SOAK, "--chaos", "--observers", "2", "--seconds", "4", "--seed", "4", "--json"), NULL);
    sleep_ms(3000);
    process_signal(&soak, SIGSTOP);
    sleep_ms(11000);
    process_signal(&soak, SIGCONT);
    json_decref(passing_report(process_wait(&soak), 2));
}

START_TEST(a_world_with_nothing_in_it_passes) {
    const char *world = write_temp_file("empty.yaml", "planet: mars\n");
    json_decref(passing_report(
        run_program(ATMOS_SOAK, world, "--observers", "3", "--seconds", "1", "--seed", "3", "--json"), 3));
}

START_TEST(a_running_server_is_only_observed) {
    const char *token = write_temp_file("observer.token", "a-token-for-those-who-watch\n");
    Served served = serve_world("--paused", "--observer-token-file", token);
    json_t *before = parse_json(served_ctl(&served, "--json", "status").out);
    json_decref(passing_report(run_program(ATMOS_SOAK, "--server", served.address, "--token-file", token, "--observers",
                                           "5", "--seconds", "0.5", "--json"),
                               5));
    json_t *after = parse_json(served_ctl(&served, "--json", "status").out);
    ck_assert(json_equal(json_object_get(before, "hash"), json_object_get(after, "hash")));
    json_decref(before);
    json_decref(after);

    const Outcome without_token = run_program(ATMOS_SOAK, "--server", served.address);
    assert_status(without_token, 1);
    assert_contains(without_token.err, "token");
    served_stop(&served);
}

static Outcome soak_through_fault(const Served *served, const char *fault, const char *cause) {
    Process proxy = process_start(
        ARGUMENTS("/usr/bin/python3", ATMOS_SOURCE_DIR "/tests/soak/tamper.py", formatted("%u", served->port), fault),
        NULL);
    process_wait_for_text(&proxy, "\n");
    const char *address = strtok(read_whole_file(proxy.out_path, NULL), "\n");
    ck_assert_msg(address, "%.2000s", read_whole_file(proxy.err_path, NULL));
    const Outcome outcome =
        run_program(ATMOS_SOAK, "--server", address, "--observers", "1", "--seconds", "100", "--seed", "7", "--json");
    process_stop(&proxy, SIGKILL);
    assert_status(outcome, 1);
    assert_contains(outcome.err, cause);
    assert_contains(outcome.err, formatted("atmos-soak --observers 1 --seconds 100 --seed 7 --server %s\n", address));
    return outcome;
}

START_TEST(it_fails_for_a_wrong_value_a_lost_frame_a_dropped_client_and_a_ledger_that_is_out) {
    Served served = serve_world("--rate", "50");
    json_t *report = parse_json(soak_through_fault(&served, "value", "wrong frame").out);
    ck_assert(json_is_false(json_object_get(report, "ok")));
    ck_assert_double_ge(figure(report, "hash_mismatches"), 1);
    json_decref(report);
    soak_through_fault(&served, "gap", "wrong frame");
    soak_through_fault(&served, "drop", "lost its connection");
    soak_through_fault(&served, "ledger", "the ledger is out by 1e-06");
    served_stop(&served);
}

// A copy of the soak, beside an "atmosd" that is the real one with a fault wrapped around it.
static const char *soak_beside(const char *script) {
    ck_assert_int_eq(chmod(write_temp_file("bin/atmosd", formatted("#!/bin/bash\n%s\n", script)), 0700), 0);
    assert_status(run_program("cp", ATMOS_SOAK, temp_path("bin")), 0);
    return temp_path("bin/atmos-soak");
}

START_TEST(it_fails_when_a_restart_forgets_acknowledged_commands) {
    const char *soak = soak_beside("exec '" ATMOSD "' serve --fresh \"${@:2}\"");
    const Outcome outcome =
        run_program(soak, "--chaos", "--players", "0", "--observers", "2", "--seconds", "2", "--seed", "5");
    assert_status(outcome, 1);
    assert_contains(outcome.err, "lost an acknowledged command");
}

START_TEST(it_fails_when_its_server_dies) {
    const char *soak = soak_beside("(until [[ -s $3/address ]]; do sleep 0.1; done; sleep 1; kill -9 $$) &\n"
                                   "exec '" ATMOSD "' \"$@\"");
    const Outcome outcome = run_program(soak, "--observers", "2", "--seconds", "100");
    assert_status(outcome, 1);
    assert_contains(outcome.err, "the server was ended by signal 9");
}

START_TEST(bad_usage_and_a_bad_world_exit_with_2) {
    assert_status(run_program(ATMOS_SOAK, "--observers", "0"), 2);
    assert_status(run_program(ATMOS_SOAK, "--seconds", "nan"), 2);
    assert_status(run_program(ATMOS_SOAK, "--server", "no-port"), 2);
    Served served = serve_world("--paused");
    assert_status(run_program(ATMOS_SOAK, "--server", served.address, "--chaos"), 2);
    served_stop(&served);
    const Outcome outcome = run_program(ATMOS_SOAK, write_temp_file("bad.yaml", "planet: moon\nroomz: []\n"));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "bad.yaml:2:1");
}

TEST_SUITE("soak", an_outside_client_is_cut_off_and_seen_to_come_back, the_demo_passes_and_nothing_is_left_behind,
           chaos_brings_every_kind_of_visitor_and_a_kill, a_soak_that_is_starved_does_not_blame_the_server,
           a_world_with_nothing_in_it_passes, a_running_server_is_only_observed,
           it_fails_for_a_wrong_value_a_lost_frame_a_dropped_client_and_a_ledger_that_is_out,
           it_fails_when_a_restart_forgets_acknowledged_commands, it_fails_when_its_server_dies,
           bad_usage_and_a_bad_world_exit_with_2)
