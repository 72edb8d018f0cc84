#include "common/base/memory.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

#include <expat.h>

// Seven lines, so that the first item of a section after it is on line 9.
#define LEAK                                                                                                           \
    "rooms:\n- {name: hab, from: [0, 0, 0], to: [2, 0, 2], gas: air}\n"                                                \
    "pipes: [{name: line, volume: 70}]\n"                                                                              \
    "things:\n- {name: inside, type: passive_vent, at: [1, 0, 1], pipe: line}\n"                                       \
    "- {name: outside, type: passive_vent, at: [6, 0, 1], pipe: line}\n"                                               \
    "- {name: -door, type: door, at: [0, 0, 0], face: -x}\n"

static const char *leak_with(const char *rest) { return write_temp_file("leak.yaml", formatted(LEAK "%s\n", rest)); }

static json_int_t integer_at(const json_t *json, const char *key) {
    ck_assert(json_is_integer(json_object_get(json, key)));
    return json_integer_value(json_object_get(json, key));
}

START_TEST(expectations_that_hold) {
    const Outcome outcome =
        run_program(ATMOSD, "run",
                    leak_with("expect:\n"
                              "- {tick: 0, get: hab.Pressure, is: 101.3251}\n"
                              "- {tick: 1, get: hab.Pressure, is: 1 atm, within: 1%}\n"
                              "- {tick: 1, get: hab.Temperature, is: 21 C, within: 1.5 C}\n"
                              "- {tick: 1, get: hab.RatioOxygen, is: 21%}\n"
                              "- {ticks: [0, 30], get: hab.Pressure, min: 90, max: 102}\n"
                              "- {by: 30, from: 10, get: world.Tick, is: 10}\n"
                              "- {ticks: [0, 30], get: world.Tick, max: 4, when: {get: -door.Lock, is: false}}\n"
                              "- {by: 9, get: late.Health, is: 100}\n"
                              "events:\n"
                              "- {tick: 5, set: [-door.Lock, 1]}\n"
                              "- {tick: 9, spawn: {name: late, type: frame, at: [9, 9, 9]}}"));
    assert_status(outcome, 0);
    assert_contains(outcome.out, "leak.yaml: 8 passed (30 ticks, ");
    ck_assert_str_eq(outcome.err, "");
}
END_TEST

START_TEST(a_failure_gives_line_tick_wanted_and_found) {
    static const char *const cases[][2] = {
        {"expect:\n- {tick: 0, get: hab.Pressure, is: 101.326}", "tick 0: hab.Pressure: wanted 101.326, found 101.325"},
        {"expect:\n- {tick: 0, get: hab.Temperature, is: 22 C, within: 1 C}",
         "tick 0: hab.Temperature: wanted 295.15 within 1, found 293.15"},
        {"expect:\n- {ticks: [0, 9], get: world.Tick, max: 3}", "tick 4: world.Tick: wanted at most 3, found 4"},
        {"expect:\n- {by: 9, from: 5, get: world.Tick, max: 3}",
         "tick 9: world.Tick: wanted at most 3 at some tick from 5 to 9, found 5 at the nearest, at tick 5"},
        {"expect:\n- {tick: 2, get: world.Tick, min: 0, when: {get: -door.Open, is: 1}}",
         "tick 2: world.Tick: wanted at least 0 at tick 2 when -door.Open is 1, but its \"when\" never held"},
        {"expect:\n- {tick: 9, get: world.Tick, is: 9}\nticks: 3",
         "tick 3: world.Tick: wanted 9 at tick 9, but the run ended before that"},
        {"expect:\n- {tick: 2, get: -door.Open, is: 0}\nevents: [{tick: 2, remove: -door}]",
         "tick 2: -door.Open: wanted 0, but "},
        {"events:\n- {tick: 1, every: 1, remove: -door}\nticks: 5", "tick 2: the event \"remove\" was refused: "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Outcome outcome = run_program(ATMOSD, "run", leak_with(cases[i][0]));
        assert_status(outcome, 1);
        assert_contains(outcome.out, formatted("leak.yaml:9: %s", cases[i][1]));
        assert_contains(outcome.out, "leak.yaml: 0 passed, 1 failed");
    }
}
END_TEST

START_TEST(fewer_ticks_skip_what_is_undecided) {
    const char *path = leak_with("expect:\n- {tick: 1, get: world.Tick, is: 1}\n- {by: 50, get: world.Tick, is: 50}");
    const Outcome outcome = run_program(ATMOSD, "run", "--ticks=10", path);
    assert_status(outcome, 0);
    assert_contains(outcome.out, "1 passed, 1 skipped by --ticks (10 ticks");
    assert_contains(run_program(ATMOSD, "run", "--ticks=60", path).out, "2 passed (60 ticks");
}
END_TEST

START_TEST(json_has_the_whole_result_on_one_line) {
    const char *path = leak_with("expect:\n- {tick: 1, get: world.Tick, min: 2}\n- {tick: 2, get: world.Pool, is: 3}");
    const Outcome outcome = run_program(ATMOSD, "run", path, "--json", "--why", "hab");
    assert_status(outcome, 1);
    ck_assert_str_eq(strchr(outcome.out, '\n'), "\n");
    json_t *json = parse_json(outcome.out), *notices;
    int ticks, cells, passed, line, tick;
    double found, ledger_error, change;
    const char *hash, *wanted, *to;
    ck_assert_int_eq(json_unpack(json, "{si si si s[{si si ss sF}!] so ss sF s{sF s[{ss}]}}", "ticks", &ticks, "cells",
                                 &cells, "passed", &passed, "failed", "line", &line, "tick", &tick, "wanted", &wanted,
                                 "found", &found, "notices", &notices, "hash", &hash, "ledger_error", &ledger_error,
                                 "why", "change", &change, "routes", "to", &to),
                     0);
    ck_assert(ticks == 2 && cells == 16 && passed == 1 && line == 9 && tick == 1 && found == 1);
    ck_assert(json_is_array(notices) && ledger_error < 1e-9 && change < 0);
    ck_assert_str_eq(wanted, "at least 2");
    ck_assert_str_eq(to, "outdoors");
    ck_assert_uint_eq(strspn(hash, "0123456789abcdef"), 16);
    assert_contains(run_program(ATMOSD, "run", path).out, hash);
    json_decref(json);
}
END_TEST

START_TEST(why_names_the_route) {
    const Outcome outcome = run_program(ATMOSD, "run", leak_with(""), "--ticks", "20", "--why", "hab");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "hab is losing");
    assert_contains(outcome.out, "passive vent \"outside\"");
}
END_TEST

START_TEST(a_trace_has_standard_output_to_itself) {
    const char *path = leak_with("events: [{tick: 1, set: [-door.Lock, 1]}, {tick: 2, remove: -door}]");
    const Outcome outcome =
        run_program(ATMOSD, "run", path, "--trace", "-door.Lock, line.Volume", "--trace=world.tick");
    assert_status(outcome, 0);
    ck_assert_str_eq(outcome.out, "tick,'-door.Lock,line.Volume,world.tick\n0,0,270,0\n1,1,270,1\n2,,270,2\n");
    assert_contains(outcome.err, "PASS");
    ck_assert_str_eq(run_program(ATMOSD, "run", path, path, "--ticks=0", "--trace=hab.Pressure").out,
                     "world,tick,hab.Pressure\nleak,0,101.325\nleak,0,101.325\n");
}
END_TEST

START_TEST(a_bad_file_does_not_stop_the_others) {
    const Outcome outcome =
        run_program(ATMOSD, "run", "--json", write_temp_file("bad.yaml", "\nsed: 1"), leak_with(""));
    assert_status(outcome, 2);
    json_t *bad = parse_json(outcome.out), *good = parse_json(strchr(outcome.out, '\n'));
    ck_assert_int_eq(integer_at(json_object_get(bad, "error"), "line"), 2);
    ck_assert_int_eq(integer_at(good, "ticks"), 120);
    json_decref(bad);
    json_decref(good);
}
END_TEST

static void note_element(void *names, const char *name, const char **attributes) {
    (void)attributes;
    *(const char **)names = formatted("%s %s", *(const char **)names, name);
}

START_TEST(junit_is_well_formed_whatever_the_text) {
    const char *odd = write_temp_file("<&\"\001\xFF\xEF\xBF\xBF.yaml", "\"<x>\": 1"), *report = temp_path("junit.xml");
    const char *path = leak_with("expect:\n- {tick: 0, get: world.Tick, is: 0}\n- {tick: 1, get: world.Tick, is: 0}\n"
                                 "- {tick: 9, get: world.Tick, is: 9}");
    assert_status(run_program(ATMOSD, "run", "--junit", report, "--ticks=2", path, odd), 2);
    const char *xml = read_whole_file(report, NULL), *names = "";
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, &names);
    XML_SetStartElementHandler(parser, note_element);
    ck_assert_int_eq(XML_Parse(parser, xml, (int)strlen(xml), 1), XML_STATUS_OK);
    XML_ParserFree(parser);
    ck_assert_str_eq(names,
                     " testsuites testsuite testcase testcase failure testcase skipped testsuite testcase error");
    assert_contains(xml, "tests=\"3\" failures=\"1\" errors=\"0\" skipped=\"1\"");
    assert_contains(xml, "tick 1: world.Tick: wanted 0, found 1");
}
END_TEST

START_TEST(bad_usage_is_refused_before_anything_runs) {
    const char *path = leak_with("");
    const char *const cases[][3] = {
        {"--why", "hob", "did you mean \"hab\"?"},
        {"--trace", "hob.Pressure", "did you mean \"hab\"?"},
        {"--trace", "hab.Presure", "did you mean \"Pressure\"?"},
        {"--trace", ",", "needs a path"},
        {"--ticks", "-1", "whole number"},
        {"--junit", path, "would overwrite"},
        {"--junit", temp_path("no/such.xml"), "cannot write"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Outcome outcome = run_program(ATMOSD, "run", cases[i][0], cases[i][1], path);
        assert_status(outcome, 2);
        assert_contains(outcome.err, cases[i][2]);
        ck_assert_str_eq(outcome.out, "");
    }
    assert_contains(read_whole_file(path, NULL), LEAK);
}
END_TEST

TEST_SUITE("atmosd run", expectations_that_hold, a_failure_gives_line_tick_wanted_and_found,
           fewer_ticks_skip_what_is_undecided, json_has_the_whole_result_on_one_line, why_names_the_route,
           a_trace_has_standard_output_to_itself, a_bad_file_does_not_stop_the_others,
           junit_is_well_formed_whatever_the_text, bad_usage_is_refused_before_anything_runs)
