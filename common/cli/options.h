// Command lines. One table of options drives getopt_long and --help.
#pragma once

#include "common/base/memory.h"

#include <stdbool.h>

typedef enum {
    STATUS_OK = 0,
    STATUS_FAILED = 1,    // a check or a request failed
    STATUS_BAD_INPUT = 2, // or bad usage
} ExitStatus;

typedef struct {
    const char *name;     // without its dashes; NULL in a row that this command does not offer
    const char *argument; // such as "FILE", or "[FILE]" if it may be left out; NULL for a flag
    const char *help;
    char letter; // its short form, if it has one
} Option;

typedef struct {
    const char *command;  // as typed: "atmosd run"
    const char *operands; // "WORLD..."
    const char *about;
    const Option *options; // --help and --version are always there
    size_t option_count;
    void (*more_help)(void); // may be NULL; prints what follows the options
    bool has_subcommands;    // the first operand ends the options
} Usage;

enum { MAX_OPTIONS = 64 };

typedef struct {
    size_t option; // its row in the table
    const char *value;
} GivenOption;

// The texts are argv's own.
typedef struct {
    const Usage *usage;
    const char *values[MAX_OPTIONS]; // by row: the last value given, "" for a flag, NULL when not given
    LIST(GivenOption) given;         // all of them in order, for an option that may be repeated
    LIST(char *) operands;           // a negative number is an operand
} Arguments;

// Skips argv[0]. Ends the process after --help, --version or bad usage.
Arguments arguments_parse(const Usage *usage, int argc, char **argv);
void arguments_free(Arguments *arguments);

// An option's value, or `fallback` when it was not given. Ends the process if it is not a number in range.
double option_number(const Arguments *arguments, size_t option, double fallback, double least, double most);
uint64_t option_whole(const Arguments *arguments, size_t option, uint64_t fallback, uint64_t least, uint64_t most);

// Says what is wrong and where help is, and ends the process with STATUS_BAD_INPUT.
__attribute__((format(printf, 2, 3))) _Noreturn void usage_error(const Usage *usage, const char *format, ...);

// One line of --help, in the same columns as the options.
void print_help_row(const char *term, const char *help);
