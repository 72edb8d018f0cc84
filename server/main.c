// atmosd: picks a subcommand and hands it the rest of the command line.
#include "common/cli/options.h"
#include "common/cli/terminal.h"
#include "server/forecast/forecast_command.h"
#include "server/run/check_command.h"
#include "server/run/import_command.h"
#include "server/run/run.h"
#include "server/run/schema_command.h"
#include "server/serve/serve.h"
#include "server/storage/backup_command.h"
#include "server/storage/export_command.h"
#include "server/storage/replay_command.h"

#include <string.h>

typedef struct {
    const char *name, *help;
    int (*main)(int argc, char **argv); // argv[0] is the subcommand; returns an ExitStatus
} Subcommand;

static const Subcommand subcommands[] = {
    {"forecast", "say what will go wrong in a saved game or a world", forecast_main},
    {"serve", "host a world", serve_main},
    {"run", "run worlds offline and check their expectations", run_main},
    {"check", "check world files and IC10 scripts", check_main},
    {"replay", "re-run a stored history and verify it", replay_main},
    {"backup", "copy a stored world, even while its server runs", backup_main},
    {"export", "write a stored world as a world file", export_main},
    {"import", "turn a Stationeers save into a world file", import_main},
    {"schema", "print the JSON Schema of world files", schema_main},
    {NULL, NULL, NULL},
};

static void list_subcommands(void) {
    puts("Commands:");
    for (const Subcommand *row = subcommands; row->name; row++) print_help_row(row->name, row->help);
    puts("\n\"atmosd COMMAND --help\" shows a command's options.");
}

static const Usage usage = {
    .command = "atmosd",
    .operands = "COMMAND [ARGUMENT]...",
    .about = "A headless, authoritative server for the atmospherics of Stationeers.",
    .more_help = list_subcommands,
    .has_subcommands = true,
};

int main(int argc, char **argv) {
    reserve_standard_streams();
    Arguments arguments = arguments_parse(&usage, argc, argv);
    const int count = (int)arguments.operands.count;
    arguments_free(&arguments);
    if (!count) usage_error(&usage, "name a command, such as \"serve\" or \"run\"");

    char **words = argv + argc - count;
    Nearest nearest = {.typed = words[0]};
    for (const Subcommand *row = subcommands; row->name; row++) {
        if (strcmp(row->name, words[0]) == 0) return finish_output(row->main(count, words));
        nearest_offer(&nearest, row->name);
    }
    usage_error(&usage, "unknown command \"%s\"%s", words[0], nearest_hint(&nearest));
}
