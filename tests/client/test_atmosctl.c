// atmosctl against the real server.
#include "tests/support/served.h"
#include "tests/support/suite.h"

#include <pty.h>
#include <stdlib.h>
#include <unistd.h>

static const char *small_world(void) {
    return write_temp_file("base.yaml",
                           "rooms: [{name: hab, from: [0, 0, 0], to: [2, 0, 2], gas: air}]\n"
                           "pipes: [{name: line, volume: 70}]\n"
                           "things:\n"
                           "  - {name: inside, type: passive_vent, at: [1, 0, 1], pipe: line}\n"
                           "  - {name: outside, type: passive_vent, at: [6, 0, 1], pipe: line}\n"
                           "  - {name: hatch, type: door, at: [0, 0, 0], face: -x, label: \"\\e[31mred\"}\n"
                           "  - {name: chip, type: ic_housing, at: [0, 0, 0]}\n");
}

static const char *output_of(Outcome outcome) {
    assert_status(outcome, 0);
    return outcome.out;
}

static double get(Served *served, const char *path) { return strtod(output_of(served_ctl(served, "get", path)), NULL); }

static void assert_fails(Outcome outcome, int status, const char *words) {
    assert_status(outcome, status);
    assert_contains(outcome.err, words);
}

START_TEST(commands_take_words_units_and_flow_text) {
    Served served = serve_world(small_world(), "--paused");
    assert_near(get(&served, "hab.Pressure"), 101.325, 1e-12);
    const double moles = get(&served, "hab.TotalMoles");
    ck_assert_str_eq(output_of(served_ctl(&served, "inject", "cell/0/0/0", "{moles: {helium: 5}, temperature: 20 C}")),
                     "ok\n");
    output_of(served_ctl(&served, "inject", "cell/0/0/0", "{\"moles\": {\"helium\": 2}}"));
    assert_near(get(&served, "hab.TotalMoles"), moles + 7, 1e-12);
    output_of(served_ctl(&served, "inject", "line", "air"));
    output_of(served_ctl(&served, "set", "mains.Supply", "2 kW"));
    ck_assert_double_eq(get(&served, "mains.Supply"), 2000);
    output_of(served_ctl(&served, "spawn", "{name: 007, type: window, at: [-9, 0, 0], face: -x}"));
    output_of(served_ctl(&served, "damage", "007", "30"));
    ck_assert_double_eq(get(&served, "007.Health"), 70);
    output_of(served_ctl(&served, "set", "007.BuildState", "-1"));
    output_of(served_ctl(&served, "remove", "007"));
    assert_fails(served_ctl(&served, "get", "007.Health"), 1, "not_found");
    output_of(served_ctl(&served, "press", "hatch"));
    ck_assert_double_eq(get(&served, "hatch.Open"), 1);

    output_of(served_ctl(&served, "program", "chip",
                         write_temp_file("a.ic10", "\xEF\xBB\xBFmove r0 42 # caf\xE9\r\nyield\r\n")));
    assert_fails(served_ctl(&served, "program", "chip", write_temp_file("b.ic10", "yield\nmvoe r0 1\n")), 1, "mvoe");
    output_of(served_ctl(&served, "step", "3"));
    ck_assert_double_eq(get(&served, "chip.r0"), 42);
    ck_assert_double_eq(get(&served, "world.Tick"), 3);
    assert_contains(output_of(served_ctl(&served, "why", "hab")), "hab is losing");
    assert_contains(output_of(served_ctl(&served, "why", "hab", "--of", "oxygen")), "mol of oxygen a tick");
    assert_contains(output_of(served_ctl(&served, "why")), "changing fastest");
    assert_contains(output_of(served_ctl(&served, "why", "--of", "oxygen", "--json")), "\"of\":\"oxygen\"");
    ck_assert_ptr_null(strstr(output_of(served_ctl(&served, "why", "hab")), "no tick has run since"));
    output_of(served_ctl(&served, "set", "chip.On", "0"));
    assert_contains(output_of(served_ctl(&served, "why", "hab")), "no tick has run since the last command");
    served_stop(&served);
}
END_TEST

START_TEST(results_come_as_json_or_as_safe_text) {
    Served served = serve_world(small_world(), "--paused");
    json_t *status = parse_json(output_of(served_ctl(&served, "status", "--json")));
    ck_assert(json_is_true(json_object_get(status, "paused")));
    ck_assert_int_eq(json_integer_value(json_object_get(status, "cells")), 9);
    json_decref(status);
    const Outcome refused = served_ctl(&served, "--json", "inspect", "hub");
    assert_fails(refused, 1, "did you mean \"hab\"");
    assert_contains(refused.out, "{\"error\":{\"code\":\"not_found\"");
    const char *description = output_of(served_ctl(&served, "describe", "hatch"));
    assert_contains(description, "[31mred");
    ck_assert_ptr_null(strchr(description, '\033'));
    served_stop(&served);
}
END_TEST

START_TEST(bad_usage_is_refused_before_any_server_is_asked) {
    assert_fails(run_program(ATMOSCTL), 2, "name a method");
    assert_fails(run_program(ATMOSCTL, "stauts"), 2, "did you mean \"status\"");
    assert_fails(run_program(ATMOSCTL, "set", "hatch.Open"), 2, "set PATH VALUE");
    assert_fails(run_program(ATMOSCTL, "inject", "hab", "{moles:"), 2, "in the gas");
    assert_fails(run_program(ATMOSCTL, "program", "chip", temp_path("none.ic10")), 2, "none.ic10");
    assert_fails(run_program(ATMOSCTL, "clone", "0", "0.5", "0"), 2, "whole number");
    assert_fails(run_program(ATMOSCTL, "--server", "nowhere", "status"), 2, "HOST:PORT");
    assert_fails(run_program(ATMOSCTL, "status"), 1, "no server is running");
}
END_TEST

START_TEST(clone_is_refused_for_an_existing_and_a_missing_cell) {
    Served served = serve_world(small_world(), "--paused");
    const Outcome existing = served_ctl(&served, "clone", "1", "0", "1"),
                  missing = served_ctl(&served, "clone", "-40", "0", "1");
    assert_fails(existing, 1, "not_authority");
    assert_contains(existing.out, "293.16 K, from the cell");
    assert_fails(missing, 1, "not_authority");
    assert_contains(missing.out, "from the planet");
    ck_assert_double_eq(get(&served, "world.Cells"), 9);
    served_stop(&served);
}
END_TEST

START_TEST(the_admin_token_goes_only_where_it_is_asked_to) {
    const char *folder = temp_path("state/atmosd/one");
    Served one = serve_in_folder(folder, ARGUMENTS(small_world(), "--paused"));
    assert_contains(output_of(run_program(ATMOSCTL, "--json", "status")), "\"role\":\"admin\"");
    assert_fails(run_program(ATMOSCTL, "--server", one.address, "resume"), 1, "--token-file");
    assert_fails(run_program(ATMOSCTL, "--server", one.address, "web", "--admin"), 1, "admin token");
    const char *wrong = write_temp_file("wrong", "guess\n"), *right = formatted("%s/admin.token", folder);
    output_of(run_program(ATMOSCTL, "--server", one.address, "--token-file", right, "step"));
    assert_fails(run_program(ATMOSCTL, "--server", one.address, "--token-file", wrong, "status"), 1, "forbidden");
    ck_assert_ptr_null(strchr(output_of(run_program(ATMOSCTL, "web")), '#'));
    assert_contains(output_of(run_program(ATMOSCTL, "web", "--admin")), formatted("/#token=%s\n", one.admin_token));

    // A folder whose server has gone names an address that is now another's.
    write_temp_file("stale/address", formatted("%s\n", one.address));
    write_temp_file("stale/admin.token", one.admin_token);
    assert_fails(run_program(ATMOSCTL, "--state", temp_path("stale"), "status"), 1, "no server is running");

    Served two = serve_in_folder(temp_path("state/atmosd/two"), ARGUMENTS(small_world(), "--paused"));
    const Outcome ambiguous = run_program(ATMOSCTL, "status");
    assert_fails(ambiguous, 2, one.address);
    assert_contains(ambiguous.err, two.address);
    served_stop(&one);
    served_stop(&two);
}
END_TEST

START_TEST(watch_prints_json_lines_and_outlives_a_restart) {
    Served served = serve_world(small_world(), "--paused");
    Process all = process_start(ARGUMENTS(ATMOSCTL, "--state", served.state_folder, "watch"), NULL);
    Process few =
        process_start(ARGUMENTS(ATMOSCTL, "--state", served.state_folder, "watch", "hatch.open", "world"), NULL);
    process_wait_for_text(&all, "\"hab\":{\"Pressure\":101.325,\"Temperature\":293.15,");
    process_wait_for_text(&few, "\"state\":{\"hatch\":{\"Open\":0},\"world\":{\"Tick\":0,");
    output_of(served_ctl(&served, "remove", "hatch"));
    process_wait_for_text(&all, "\"hatch\":null");
    process_wait_for_text(&few, "\"hatch\":null");
    assert_status(process_stop(&few, SIGINT), 0);
    assert_fails(served_ctl(&served, "watch", "hub"), 1, "did you mean");
    assert_fails(served_ctl(&served, "watch", "hab.Open"), 1, "no field");

    served_stop(&served);
    process_wait_for_text(&all, "trying again");
    served = serve_in_folder(served.state_folder, ARGUMENTS(small_world(), "--paused"));
    output_of(served_ctl(&served, "step", "7"));
    process_wait_for_text(&all, "\"tick\":7,");
    assert_status(process_stop(&all, SIGTERM), 0);
    served_stop(&served);
}
END_TEST

// What `watch` draws until a drawing has shown a falling pressure, and one has shown `awaited`.
static const char *watch_on_terminal(Served *served, unsigned short rows, const char *awaited) {
    int screen, terminal;
    char name[128], seen[1 << 15] = "";
    ck_assert_int_eq(openpty(&screen, &terminal, name, NULL, &(struct winsize){.ws_row = rows, .ws_col = 80}), 0);
    Process watch =
        process_start(ARGUMENTS("sh", "-c", "TERM=xterm NO_COLOR=1 exec \"$0\" --state \"$1\" watch >\"$2\"", ATMOSCTL,
                                served->state_folder, name),
                      NULL);
    for (size_t size = 0; !strstr(seen, "   -") || !strstr(seen, awaited);) {
        const ssize_t more = read(screen, seen + size, sizeof seen - size - 1);
        ck_assert_int_gt(more, 0);
        size += (size_t)more;
    }
    assert_status(process_stop(&watch, SIGINT), 0);
    close(screen);
    close(terminal);
    return formatted("%s", seen);
}

START_TEST(watch_draws_a_table_on_a_terminal) {
    Served served = serve_world(small_world(), "--rate", "20");
    const char *seen = watch_on_terminal(&served, 24, "stopped");
    assert_contains(seen, "20 ticks a second");
    assert_contains(seen, "nitrogen 79%, oxygen 21%");
    assert_contains(seen, "hatch   door              closed  stopped  yes");
    ck_assert_ptr_null(strstr(seen, "\033[1m"));
    // A short terminal has rows for its first sections, not headings for all.
    ck_assert_ptr_null(strstr(watch_on_terminal(&served, 8, "line  "), "CABLE"));
    // A Supply that only equals the Demand powers nothing.
    output_of(served_ctl(&served, "set", "mains.Supply", formatted("%g", get(&served, "mains.Demand"))));
    watch_on_terminal(&served, 24, "60  short of power");
    served_stop(&served);
}
END_TEST

TEST_SUITE("atmosctl", commands_take_words_units_and_flow_text, results_come_as_json_or_as_safe_text,
           bad_usage_is_refused_before_any_server_is_asked, clone_is_refused_for_an_existing_and_a_missing_cell,
           the_admin_token_goes_only_where_it_is_asked_to, watch_prints_json_lines_and_outlives_a_restart,
           watch_draws_a_table_on_a_terminal)
