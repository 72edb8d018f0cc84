#include "common/cli/options.h"

#include "common/cli/terminal.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

// What getopt_long returns, beside letters.
enum { OPERAND = 1, CODE_HELP = 'h', CODE_VERSION = 256, CODE_FIRST_ROW };
enum { TERM_COLUMNS = 28 };

void usage_error(const Usage *usage, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_line(stderr, STYLE_PLAIN, "%s: %s", usage->command, message);
    print_line(stderr, STYLE_PLAIN, "Try \"%s --help\".", usage->command);
    exit(STATUS_BAD_INPUT);
}

void print_help_row(const char *term, const char *help) {
    if (strlen(term) > TERM_COLUMNS) {
        printf("  %s\n", term);
        term = "";
    }
    printf("  %-*s  %s\n", TERM_COLUMNS, term, help);
}

static void print_option(const Option *option) {
    Text term = {0};
    if (option->letter) text_printf(&term, "-%c, ", option->letter);
    text_printf(&term, "%s--%s", option->letter ? "" : "    ", option->name);
    if (option->argument) text_printf(&term, " %s", option->argument);
    print_help_row(term.items, option->help);
    list_free(&term);
}

static void print_help(const Usage *usage) {
    printf("Usage: %s [OPTION]... %s\n%s\n\nOptions:\n", usage->command, usage->operands, usage->about);
    for (size_t i = 0; i < usage->option_count; i++)
        if (usage->options[i].name) print_option(&usage->options[i]);
    print_option(&(Option){"help", NULL, "show this help", CODE_HELP});
    print_option(&(Option){"version", NULL, "show the version", 0});
    if (!usage->more_help) return;
    putchar('\n');
    usage->more_help();
}

static _Noreturn void refuse_option(const Usage *usage, const char *word) {
    if (optopt >= CODE_VERSION) usage_error(usage, "\"%s\": this option takes no value", word);
    char typed[96];
    const char *name = word + strspn(word, "-");
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(name, "="), name);
    Nearest nearest = {.typed = typed};
    const char *begun = NULL; // an option that starts as typed; getopt_long takes it unless there are two
    for (size_t i = 0; i < usage->option_count; i++) {
        const char *candidate = usage->options[i].name;
        if (!candidate) continue;
        nearest_offer(&nearest, candidate);
        if (word[1] != '-' || strncmp(candidate, typed, strlen(typed)) != 0) continue;
        if (begun) usage_error(usage, "\"%s\" could be --%s or --%s", word, begun, candidate);
        begun = candidate;
    }
    if (!nearest.best) usage_error(usage, "unknown option \"%s\"", word);
    usage_error(usage, "unknown option \"%s\"; did you mean \"--%s\"?", word, nearest.best);
}

typedef struct {
    struct option words[MAX_OPTIONS + 3];
    char letters[2 * MAX_OPTIONS + 4];
} GetoptTables;

static bool may_lack_value(const Option *option) { return option->argument && option->argument[0] == '['; }

static void fill_tables(const Usage *usage, GetoptTables *tables) {
    assert(usage->option_count <= MAX_OPTIONS);
    // "-" hands over operands in order, and ":" leaves the messages to us.
    *tables =
        (GetoptTables){{{"help", no_argument, NULL, CODE_HELP}, {"version", no_argument, NULL, CODE_VERSION}}, "-:h"};
    struct option *word = &tables->words[2];
    char *letter = strchr(tables->letters, '\0');
    for (size_t i = 0; i < usage->option_count; i++) {
        const Option *option = &usage->options[i];
        if (!option->name) continue;
        const int takes = may_lack_value(option) ? optional_argument
                          : option->argument     ? required_argument
                                                 : no_argument;
        *word++ = (struct option){option->name, takes, NULL, CODE_FIRST_ROW + (int)i};
        if (option->letter) *letter++ = option->letter;
        if (option->letter && option->argument) *letter++ = ':';
    }
}

static size_t row_of_code(const Usage *usage, int code) {
    if (code >= CODE_FIRST_ROW) return (size_t)(code - CODE_FIRST_ROW);
    size_t row = 0;
    while (usage->options[row].letter != code) row++;
    return row;
}

static bool is_negative_number(const char *word) {
    return word[0] == '-' && (isdigit((uint8_t)word[1]) || word[1] == '.');
}

Arguments arguments_parse(const Usage *usage, int argc, char **argv) {
    GetoptTables tables;
    fill_tables(usage, &tables);
    Arguments arguments = {.usage = usage};
    optind = 0; // starts getopt afresh, which it does on its next call
    getopt_long(1, argv, tables.letters, tables.words, NULL);
    while (optind < argc && !(usage->has_subcommands && arguments.operands.count)) {
        char *word = argv[optind];
        if (is_negative_number(word)) {
            list_push(&arguments.operands, argv[optind++]);
            continue;
        }
        const int code = getopt_long(argc, argv, tables.letters, tables.words, NULL);
        if (code == -1) break;
        switch (code) {
        case OPERAND: list_push(&arguments.operands, word); break;
        case CODE_HELP: print_help(usage); exit(finish_output(STATUS_OK));
        case CODE_VERSION:
            printf("%.*s %s\n", (int)strcspn(usage->command, " "), usage->command, ATMOS_VERSION);
            exit(finish_output(STATUS_OK));
        case ':': usage_error(usage, "\"%s\" needs a value", word);
        case '?': refuse_option(usage, word);
        default: {
            const size_t row = row_of_code(usage, code);
            // getopt_long finds an optional value only after "=".
            if (may_lack_value(&usage->options[row]) && !optarg && optind < argc && argv[optind][0] != '-')
                optarg = argv[optind++];
            arguments.values[row] = usage->options[row].argument && optarg ? optarg : "";
            list_push(&arguments.given, (GivenOption){row, arguments.values[row]});
        }
        }
    }
    while (optind < argc) list_push(&arguments.operands, argv[optind++]);
    return arguments;
}

void arguments_free(Arguments *arguments) {
    list_free(&arguments->given);
    list_free(&arguments->operands);
}

double option_number(const Arguments *arguments, size_t option, double fallback, double least, double most) {
    const char *text = arguments->values[option];
    if (!text) return fallback;
    char *end;
    const double number = strtod(text, &end);
    if (end != text && !*end && number >= least && number <= most) return number;
    usage_error(arguments->usage, "--%s takes a number from %g to %g, not \"%s\"",
                arguments->usage->options[option].name, least, most, text);
}

uint64_t option_whole(const Arguments *arguments, size_t option, uint64_t fallback, uint64_t least, uint64_t most) {
    const char *text = arguments->values[option];
    if (!text) return fallback;
    char *end;
    errno = 0;
    const uint64_t number = strtoull(text, &end, 10);
    if (isdigit((uint8_t)text[0]) && !*end && !errno && number >= least && number <= most) return number;
    usage_error(arguments->usage, "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                arguments->usage->options[option].name, least, most, text);
}
