// atmosd forecast, and the repairs that it shares with run.
#include "tests/support/process.h"
#include "tests/support/suite.h"

#define OUTPOST ATMOS_SOURCE_DIR "/tests/import/outpost"
#define HAB "rooms: [{name: hab, from: [0, 0, 0], to: [1, 0, 0], gas: air}]\n"

static const char *first_line(Outcome outcome) {
    assert_status(outcome, 0);
    return formatted("%.*s", (int)strcspn(outcome.out, "\n"), outcome.out);
}

static const char *text_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

START_TEST(a_save_gives_its_alarms_in_order_with_their_causes) {
    json_t *json = parse_json(run_program(ATMOSD, "forecast", OUTPOST, "--json").out);
    ck_assert_int_eq(json_integer_value(json_object_get(json, "ticks")), 7200);
    const json_t *alarms = json_object_get(json, "alarms");
    ck_assert_uint_eq(json_array_size(alarms), 2);
    const json_t *first = json_array_get(alarms, 0), *second = json_array_get(alarms, 1);
    ck_assert_str_eq(text_in(first, "code"), "breach");
    ck_assert_str_eq(text_in(first, "target"), "room-2");
    assert_contains(text_in(first, "cause"), "unfinished window");
    ck_assert_str_eq(text_in(second, "code"), "unbreathable");
    ck_assert_int_gt(json_integer_value(json_object_get(second, "tick")), 0);
    assert_contains(text_in(second, "cause"), "dump-valve");
    json_decref(json);

    const Outcome mended = run_program(ATMOSD, "forecast", OUTPOST, "--set", "dump-valve.On=0");
    assert_contains(first_line(mended), "room \"room-2\" is breached");
    assert_contains(mended.out, "taken as sealed by ground: room-3");
    ck_assert(!strstr(mended.out, "breathable"));
}
END_TEST

START_TEST(the_first_line_names_an_opened_valve) {
    const char *world =
        write_temp_file("base.yaml", HAB "pipes: [{name: in, volume: 10}, {name: out, volume: 10}]\n"
                                         "things:\n"
                                         "- {type: passive_vent, at: [0, 0, 0], pipe: in}\n"
                                         "- {name: dump, type: valve, at: [0, 0, 0], input: in, output: out}\n"
                                         "- {type: passive_vent, at: [9, 0, 0], pipe: out}\n");
    ck_assert_str_eq(first_line(run_program(ATMOSD, "forecast", world, "--for", "1h30m")), "No alarm in 1.5 h.");
    const char *late = first_line(run_program(ATMOSD, "forecast", world, "--set=dump.On = 1", "--for", "10 min"));
    assert_contains(late, "room \"hab\" is no longer breathable");
    assert_contains(late, "valve \"dump\"");
    assert_contains(run_program(ATMOSD, "run", world, "--set", "dump.On=1", "--why", "hab").out, "valve \"dump\"");
}
END_TEST

START_TEST(a_slow_change_is_told_though_it_raises_no_alarm) {
    const char *world =
        write_temp_file("base.yaml", HAB "things: [{name: stove, type: wall_heater, at: [0, 0, 0], logic: {On: 1}}]");
    const char *line = first_line(run_program(ATMOSD, "forecast", world, "--for", "2min"));
    assert_contains(line, "Within 2 min, room \"hab\" warms from 20 °C");
    assert_contains(line, "stove");
    assert_contains(first_line(run_program(ATMOSD, "forecast", world, "--remove", "stove")), "No alarm");
}
END_TEST

START_TEST(a_pipe_is_described_so_that_a_player_can_find_it) {
    const char *world = write_temp_file(
        "base.yaml", "caveats: [\"a crusher, on thin, is not simulated\", \"thinner is fine\"]\n"
                     "pipes: [{name: store, volume: 1e5, gas: {pressure: 30000, mix: {nitrogen: 1}}}, {name: thin}]\n"
                     "things:\n"
                     "- {type: pipe, at: [4, 0, -3], pipe: thin, volume: 100}\n"
                     "- {name: filler, type: volume_pump, at: [3, 0, -3], input: store, output: thin,\n"
                     "   logic: {On: 1, Setting: 1}}\n");
    const Outcome outcome = run_program(ATMOSD, "forecast", world, "--for", "10min");
    assert_contains(first_line(outcome), "pipe network \"thin\" is overpressured, and bursts");
    assert_contains(first_line(outcome), "volume pump \"filler\"");
    assert_contains(outcome.out, "100% nitrogen; it joins filler at (7, 1, -5) outdoors");
    assert_contains(outcome.out, "bursts at (9, 1, -5)");
    assert_contains(outcome.out, "unsure: a crusher, on thin,");
}
END_TEST

START_TEST(people_use_up_the_oxygen) {
    const char *world = write_temp_file("base.yaml", HAB);
    const Outcome outcome = run_program(ATMOSD, "forecast", world, "--people", "3");
    assert_contains(first_line(outcome), "room \"hab\" is no longer breathable");
    assert_contains(first_line(outcome), "person");
    assert_contains(outcome.out, "3 people");
}
END_TEST

START_TEST(bad_input_is_refused_with_its_cause) {
    const char *world = write_temp_file("base.yaml", "rooms: [{name: hab, from: [0, 0, 0], to: [0, 0, 0]}]");
    static const char *const cases[][4] = {
        {"forecast", "--for", "2", "with its unit"},
        {"forecast", "--for", "-1h", "with its unit"},
        {"forecast", "--for", "1e9d", "with its unit"},
        {"forecast", "--people", "1", "no room is breathable"},
        {"forecast", "--set", "hab.Pressure", "PATH=VALUE"},
        {"forecast", "--remove", "nothing", "--remove: "},
        {"run", "--set", "hob.On=1", "did you mean \"hab\""},
        {"forecast", "--set", "Dump Valve.On=0", "\"Dump Valve\" is not a target: a name has no spaces"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const Outcome outcome = run_program(ATMOSD, cases[i][0], world, cases[i][1], cases[i][2]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, cases[i][3]);
    }
    assert_contains(run_program(ATMOSD, "run", "--why", world).err, "put it before --why");
}
END_TEST

TEST_SUITE("forecast", a_save_gives_its_alarms_in_order_with_their_causes, the_first_line_names_an_opened_valve,
           a_slow_change_is_told_though_it_raises_no_alarm, a_pipe_is_described_so_that_a_player_can_find_it,
           people_use_up_the_oxygen, bad_input_is_refused_with_its_cause)
