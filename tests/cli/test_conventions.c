#include "common/cli/json.h"
#include "common/cli/options.h"
#include "common/cli/terminal.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

#include <fcntl.h>
#include <unistd.h>

START_TEST(help_and_version_go_to_standard_output) {
    const Outcome help = run_program(ATMOSD, "run", "--help"), version = run_program(ATMOSD, "--version");
    assert_status(help, 0);
    assert_contains(help.out, "Usage: atmosd run [OPTION]... WORLD...");
    assert_contains(help.out, "--ticks N");
    assert_contains(run_program(ATMOSD, "-h").out, "  check  ");
    assert_status(version, 0);
    ck_assert_str_eq(version.out, "atmosd " ATMOS_VERSION "\n");
}
END_TEST

START_TEST(bad_usage_names_the_cause) {
    static const char *const cases[][3] = {
        {NULL, NULL, "name a command"},
        {"rnu", NULL, "did you mean \"run\"?"},
        {"run", NULL, "name a world file"},
        {"run", "--tikcs=3", "did you mean \"--ticks\"?"},
        {"run", "--ticks", "needs a value"},
        {"run", "--json=yes", "takes no value"},
        {"run", "--j", "\"--j\" could be --junit or --json"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Outcome outcome = run_program(ATMOSD, cases[i][0], cases[i][1]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, cases[i][2]);
        ck_assert_str_eq(outcome.out, "");
    }
}
END_TEST

START_TEST(options_and_operands_mix_in_any_order) {
    static const Option options[] = {{"out", "FILE", "", 'o'}, {0}, {"quiet", NULL, "", 0}};
    static const Usage usage = {.command = "test", .options = options, .option_count = COUNT_OF(options)};
    char *argv[] = {"test", "-1", "-o", "-2", "word", "--quiet", "-.5", "--out=last", "--", "--quiet", NULL};
    Arguments arguments = arguments_parse(&usage, COUNT_OF(argv) - 1, argv);
    static const char *const operands[] = {"-1", "word", "-.5", "--quiet"};
    ck_assert_uint_eq(arguments.operands.count, COUNT_OF(operands));
    for (size_t i = 0; i < COUNT_OF(operands); i++) ck_assert_str_eq(arguments.operands.items[i], operands[i]);
    ck_assert_str_eq(arguments.given.items[0].value, "-2");
    ck_assert_str_eq(arguments.values[0], "last");
    ck_assert_str_eq(arguments.values[2], "");
    arguments_free(&arguments);
}
END_TEST

START_TEST(colour_needs_a_terminal_and_no_no_color) {
    const int master = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0);
    FILE *terminal = fdopen(open(ptsname(master), O_WRONLY | O_NOCTTY), "w"), *file = fopen(temp_path("log"), "w");
    setenv("TERM", "xterm", 1);
    unsetenv("NO_COLOR");
    ck_assert_str_eq(style_code(terminal, STYLE_RED), "\033[31m");
    ck_assert_str_eq(style_code(file, STYLE_RED), "");
    setenv("NO_COLOR", "1", 1);
    ck_assert_str_eq(style_code(terminal, STYLE_RED), "");
    fclose(terminal);
    fclose(file);
    close(master);
}
END_TEST

START_TEST(output_that_cannot_be_written_is_a_failure) {
    const Outcome outcome =
        run_program("sh", "-c", "\"$0\" run \"$1\" > /dev/full", ATMOSD, write_temp_file("w.yaml", "{}"));
    assert_status(outcome, 1);
    assert_contains(outcome.err, "cannot write the output");
}
END_TEST

START_TEST(text_that_would_reorder_a_terminal_is_escaped) {
    // U+202E and U+2066, each with the character that ends it; U+2028; then Hebrew and a joiner, which are harmless.
    const char *word = "a\xE2\x80\xAE\xE2\x80\xAC\xE2\x81\xA6\xE2\x81\xA9\xE2\x80\xA8\xD7\x90\xE2\x80\x8D";
    assert_contains(run_program(ATMOSD, word).err, "\"a\\u202e\\u202c\\u2066\\u2069\\u2028\xD7\x90\xE2\x80\x8D\"");
}
END_TEST

START_TEST(json_takes_every_number_and_every_byte) {
    json_t *json = json_pack("[ooooo]", json_of_number(3), json_of_number(0.5), json_of_number(NAN),
                             json_of_number(-INFINITY), json_of_text("a\xFF"));
    char *text = json_dumps(json, JSON_COMPACT);
    ck_assert_str_eq(text, "[3,0.5,\"NaN\",\"-Infinity\",\"a\\\\xff\"]");
    free(text);
    json_decref(json);
}
END_TEST

TEST_SUITE("command-line conventions", help_and_version_go_to_standard_output, bad_usage_names_the_cause,
           options_and_operands_mix_in_any_order, colour_needs_a_terminal_and_no_no_color,
           output_that_cannot_be_written_is_a_failure, text_that_would_reorder_a_terminal_is_escaped,
           json_takes_every_number_and_every_byte)
