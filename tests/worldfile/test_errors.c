// Each bad world file gets its file, line, column and cause from the real binary, and exit status 2.
#include "common/base/text.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

#include <unistd.h>

#define HAB "rooms:\n- {name: hab, from: [0, 0, 0], to: [1, 0, 1]}\n"
#define GAS(text) "pipes:\n- {name: p, volume: 10, gas: " text "}\n"
#define THING(text) "things:\n- {" text "}\n"
#define DOOR(text) THING("type: door, at: [0, 0, 0], face: +x, " text)

typedef struct {
    const char *text, *place, *cause;
} BadFile;

static void assert_refused(const char *path, const char *place, const char *cause) {
    const Outcome outcome = run_program(ATMOSD, "run", path);
    assert_status(outcome, 2);
    assert_contains(outcome.err, formatted("%s:%s", path, place));
    assert_contains(outcome.err, cause);
    ck_assert_str_eq(outcome.out, "");
}

static void assert_all_refused(const BadFile *files, size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_refused(write_temp_file("bad.yaml", files[i].text), formatted("%s: error: ", files[i].place),
                       files[i].cause);
}

START_TEST(text_that_is_not_one_yaml_map) {
    static const BadFile files[] = {
        {"", "1:1", "a world file must be a map"},
        {"```yaml\nseed: 1\n```\n", "1:1", "Markdown fence"},
        {"- 1\n", "1:1", "not a list of 1"},
        {"rooms: [\n", "2:1", "bad YAML"},
        {"rooms:\n\t- {}\n", "2:1", "indented with a tab"},
        {"seed: 1\nname: caf\xE9 x\n", "2:11", "UTF-8"},
        {"name: \"a\\0b\"\n", "1:7", "NUL"},
        {"name: \"\\ud83d\"\n", "1:10", "Unicode"},
        {"seed: 1\n---\nseed: 2\n", "3:1", "a second YAML document"},
        {"rooms: !include more.yaml\n", "1:8", "tag \"!include\""},
        {"rooms: *nowhere\n", "1:8", "*nowhere has no anchor"},
        {"rooms: &loop [*loop]\n", "1:15", "inside its own anchor"},
        {"[1]: 2\n", "1:1", "a key must be a word"},
        {"rooms:\n- {<<: 3}\n", "2:8", "must be a map"},
        {"rooms:\n  name: hab\n", "2:3", "rooms must be a list"},
        {"novelty: 1\nversion: 2\n", "2:10", "version 2"},
        // What follows a pair of surrogates keeps its column.
        {"{\"things\": [{\"label\": \"\\ud83d\\ude00\", \"typo\": 1}]}", "1:39", "did you mean \"type\"?"},
    };
    assert_all_refused(files, COUNT_OF(files));
}
END_TEST

START_TEST(unknown_and_repeated_words) {
    static const BadFile files[] = {
        {"room: []\n", "1:1", "unknown key \"room\" in a world file; did you mean \"rooms\"?"},
        {"seed: 1\nseed: 2\n", "2:1", "\"seed\" is given twice"},
        {"day: noon\n", "1:6", "true, false or a map"},
        {"day: {lenght: 5}\n", "1:7", "did you mean \"length\"?"},
        {"day: {noon_temperature: 300}\n", "1:25", "no air"},
        {"radiation_curve: [[300, 1], [200, 2]]\n", "1:29", "more kelvins"},
        {THING("type: pipe, at: [0, 0, 0], offset: [0, 2, 0]"), "2:43", "offset"},
        {THING("type: pipe, at: [0, 0, 0], forward: +x, up: -x"), "2:48", "right angle"},
        {THING("type: pipe, at: [0, 0, 0], insulated: true, thermal: {}"), "2:57", "not both"},
        {DOOR("health: 0"), "2:49", "gone at 0"},
        {"planet: marz\n", "1:9", "did you mean \"mars\"?"},
        {GAS("{pressure: 1, pressure: 2}"), "2:44", "given twice"},
        {GAS("{pressure: 1,5}"), "2:43", "a comma ends a value"},
        {GAS("{mix: {oxigen: 1}}"), "2:37", "did you mean \"oxygen\"?"},
        {GAS("{mix: {methane: 1, Volatiles: 1}}"), "2:49", "given twice"},
        {GAS("{mix: {water: 1}}"), "2:37", "is a liquid"},
        {GAS("{mix: {oxygen: 0}}"), "2:36", "a share above 0"},
        {GAS("{moles: {oxygen: 1}, pressure: 5}"), "2:30", "either \"moles\""},
        {"planet: {moles: {water: 1}}\n", "1:9", "only gases"},
        {THING("type: dor, at: [0, 0, 0]"), "2:10", "did you mean \"door\"?"},
        {THING("type: door, at: [0, 0, 0]"), "2:3", "needs \"face\""},
        {THING("type: pipe"), "2:3", "needs \"at\""},
        {THING("type: pipe, at: [0, 0, 0], face: +x"), "2:31", "type pipe has no key \"face\""},
        {"pipes: [{name: line}]\n" THING("type: pipe, at: [0, 0, 0], pipe: lime"), "3:37", "did you mean \"line\"?"},
        {THING("type: arm_dock, at: [0, 0, 0], vent: none-such"), "2:41", "none-such"},
        {DOOR("logic: {Opne: 1}"), "2:49", "did you mean \"Open\"?"},
        {DOOR("logic: {Open: 1, OPEN: 0}"), "2:58", "given twice"},
        {DOOR("logic: {On: 0, true: 1}"), "2:56", "true"},
        {DOOR("name: two words"), "2:47", "must be a name"},
        {HAB "pipes:\n- {name: hab}\n", "4:10", "hab"},
        {"rooms:\n- {name: hab, from: [0, 0, 0]}\n", "2:3", "either \"from\" and \"to\""},
    };
    assert_all_refused(files, COUNT_OF(files));
}
END_TEST

START_TEST(numbers_out_of_bounds) {
    static const BadFile files[] = {
        {GAS("{pressure: .nan}"), "2:41", "finite"},
        {GAS("{pressure: inf}"), "2:41", "finite"},
        {GAS("{pressure: 1e999}"), "2:41", "finite"},
        {GAS("{pressure: -1}"), "2:41", "must be from 0"},
        {GAS("{pressure: 5 kW}"), "2:41", "kPa or Pa or MPa"},
        {GAS("{pressure: 5 mPa}"), "2:41", "kPa or Pa or MPa"},
        {GAS("{temperature: -300 C}"), "2:44", "from 1 to 1e+06 K"},
        {GAS("{moles: {oxygen: 2e12}}"), "2:47", "to 1e+12 mol"},
        {"cells:\n- {at: [0, 0, 0], volume: 9}\n", "2:27", "from 10 to 8000 L"},
        {"cells:\n- {at: [0, 0]}\n", "2:8", "[x, y, z]"},
        {"cells:\n- {at: [0, 0.5, 0]}\n", "2:12", "whole number"},
        {"cells:\n- {at: [0, 1000001, 0]}\n", "2:12", "to 1000000"},
        {"cables:\n- {name: c, supply: -1}\n", "2:21", "at least 0 W"},
        {"rockets:\n- {name: r, speed: 0}\n", "2:20", "from 1"},
        {"rockets:\n- {name: r, state: 7}\n", "2:20", "OnLaunchMount"},
        {"pipes:\n- {name: a, volume: 1, gas: air}\n- {name: b, gas: {moles: {oxygen: 1}}}\n", "3:3", "no volume"},
        {"seed: -1\n", "1:7", "seed must be"},
        {"ticks: 1.5\n", "1:8", "whole number"},
        {"rooms:\n- {name: r, from: [0, 0, 0], to: [999, 999, 999]}\n", "2:34", "4194304"},
    };
    assert_all_refused(files, COUNT_OF(files));
}
END_TEST

START_TEST(events_and_expectations_that_cannot_be_meant) {
    static const BadFile files[] = {
        {HAB "events:\n- {tick: 1}\n", "4:3", "needs a command"},
        {HAB "events:\n- {tick: 1, injekt: [hab, air]}\n", "4:13", "did you mean \"inject\"?"},
        {HAB "events:\n- {press: hab, remove: hab}\n", "4:16", "one command"},
        {HAB "events:\n- {inject: hab}\n", "4:12", "inject takes 2 arguments"},
        {HAB "events:\n- {inject: [hob, air]}\n", "4:13", "did you mean \"hab\"?"},
        {HAB "events:\n- {set: [main.Supply, 1]}\n", "4:10", "did you mean \"mains\"?"},
        {HAB "events:\n- {set: [mains.Supply, NaN]}\n", "4:24", "NaN"},
        {HAB "events:\n- {damage: [face/0/0/0/-x, -1]}\n", "4:28", "at least 0"},
        {HAB "events:\n- {every: 0, press: hab}\n", "4:11", "from 1"},
        {HAB "events:\n- {spawn: {type: pipe, at: [0, 0, 0], pipe: no}}\n", "4:45", "\"no\""},
        {HAB "expect:\n- {tick: 0, get: hob.Pressure, is: 1}\n", "4:18", "did you mean \"hab\"?"},
        {HAB "expect:\n- {tick: 0, get: hab.Open, is: 1}\n", "4:18", "Open"},
        {HAB "expect:\n- {tick: 0, get: hab.Pressure}\n", "4:3", "needs \"is\""},
        {HAB "expect:\n- {get: hab.Pressure, is: 1}\n", "4:3", "one of \"tick\""},
        {HAB "expect:\n- {ticks: [5, 1], get: hab.Pressure, is: 1}\n", "4:15", "ends before it starts"},
        {HAB "expect:\n- {tick: 0, from: 0, get: hab.Pressure, is: 1}\n", "4:13", "needs \"by\""},
        {HAB "expect:\n- {tick: 0, get: hab.Pressure, min: 2, max: 1}\n", "4:3", "can never hold"},
        {HAB "expect:\n- {tick: 0, get: hab.Pressure, min: 2, within: 1}\n", "4:40", "needs \"is\""},
    };
    assert_all_refused(files, COUNT_OF(files));
}
END_TEST

static const char *write_repeated(const char *head, const char *part, size_t count, const char *tail) {
    Text text = {0};
    text_printf(&text, "%s", head);
    for (size_t i = 0; i < count; i++) text_append(&text, part, strlen(part));
    text_printf(&text, "%s", tail);
    const char *path = write_temp_file("long.yaml", text.items);
    list_free(&text);
    return path;
}

START_TEST(limits_of_the_text) {
    assert_refused(write_repeated("rooms: ", "[", 100000, ""), "1:39:", "nested deeper than the limit of 32");
    assert_refused(write_repeated("rules: {", "a: 1, ", 600, "}"), "1:", "limit of 512 keys");
    assert_refused(write_repeated("things: [", "0,", (1 << 20) + 1, "]"), "1:9:", "limit of 1048576");
    // What follows the item that passes the limit is never parsed.
    assert_refused(write_repeated("events: [", "0,", (1 << 20) + 9, "}}"), "1:9:", "limit of 1048576");
    assert_refused(write_repeated("things: [{type: pipe, at: [0, 0, 0], label: ", "x", 1025, "}]"),
                   "1:45:", "limit of 1024 bytes");

    const char *huge = write_temp_file("huge.yaml", "");
    ck_assert_int_eq(truncate(huge, (1L << 30) + 1), 0);
    assert_refused(huge, " error:", "larger than the limit");
    assert_refused(temp_path("absent.yaml"), " error:", "No such file");
    assert_refused(temp_folder(), " error:", "folder");
}
END_TEST

START_TEST(aliases_that_multiply_or_nest_are_refused) {
    const char *wide = "- &a0 [x, x, x, x, x, x, x, x, x]\n", *deep = "- &a0 [x]\n";
    for (int i = 1; i < 40; i++) {
        const char *alias = formatted("*a%d, ", i - 1);
        wide = formatted("%s- &a%d [%s%s%s%s%s%s]\n", wide, i, alias, alias, alias, alias, alias, alias);
        deep = formatted("%s- &a%d [%s]\n", deep, i, alias);
    }
    assert_refused(write_temp_file("wide.yaml", formatted("things:\n%s", wide)), "", "aliases expand to more than");
    assert_refused(write_temp_file("deep.yaml", formatted("things:\n%s", deep)), "", "nested deeper");
}
END_TEST

START_TEST(a_message_never_passes_control_characters_to_the_terminal) {
    const Outcome outcome = run_program(ATMOSD, "check", write_temp_file("\033[2J.yaml", "\"\\e[31m\\n\": 1\n"));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "\\x1b[2J.yaml:1:1: error: unknown key \"\\x1b[31m\\x0a\"");
    ck_assert_ptr_null(strchr(outcome.err, '\033'));
}
END_TEST

TEST_SUITE("world file errors", text_that_is_not_one_yaml_map, unknown_and_repeated_words, numbers_out_of_bounds,
           events_and_expectations_that_cannot_be_meant, limits_of_the_text, aliases_that_multiply_or_nest_are_refused,
           a_message_never_passes_control_characters_to_the_terminal)
