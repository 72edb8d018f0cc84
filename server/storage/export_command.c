// atmosd export: recovers a stored world in memory, and writes it as a world file. It only reads the state folder, so
// the server may be running.
#include "server/storage/export_command.h"

#include "common/cli/json.h"
#include "common/cli/options.h"
#include "common/cli/terminal.h"
#include "server/run/output_file.h"
#include "server/storage/folder.h"
#include "server/storage/replay.h"
#include "server/worldfile/export.h"

#include <inttypes.h>
#include <signal.h>

enum { OUTPUT, TO, FORCE, JSON };

static const Option options[] = {
    [OUTPUT] = {"output", "WORLD", "the world file to write, or - for standard output", 'o'},
    [TO] = {"to", "TICK", "the world at the end of this tick, rather than the last", 0},
    [FORCE] = {"force", NULL, "replace WORLD if it exists", 'f'},
    [JSON] = {"json", NULL, "print one JSON object", 0},
};

static void print_examples(void) {
    puts("Example:\n"
         "  atmosd export ~/.local/state/atmosd/base -o now.yaml\n"
         "  atmosd export DIR --to 9000 -o incident.yaml");
}

static const Usage usage = {
    .command = "atmosd export",
    .operands = "DIR",
    .about = "Write the world in a state folder as a world file that goes on as it does. Its server may be running.",
    .options = options,
    .option_count = COUNT_OF(options),
    .more_help = print_examples,
};

static void print_warning(void *path, const char *text) {
    print_line(stderr, STYLE_YELLOW, "%s: warning: %s", (const char *)path, text);
}

static ExitStatus recover(Replay *replay, Error *error) {
    if (!replay->database) return STATUS_BAD_INPUT;
    if (!replay_begin(replay, error)) return STATUS_FAILED;
    const bool passed = replay_run(replay, error);
    const Simulation *found = &replay->simulation;
    const bool has_arrived = found->world->tick == replay->to_tick && found->timeline == replay->to_timeline;
    if (!passed && !has_arrived) return STATUS_FAILED;
    if (replay->to_tick != UINT64_MAX && !has_arrived) {
        error_set(error, ERROR_BAD_REQUEST, NULL, "tick %" PRIu64 " is not kept: the nearest is %" PRIu64,
                  replay->to_tick, found->world->tick);
        return STATUS_BAD_INPUT;
    }
    if (!replay->is_comparable && !replay->diverged)
        print_warning(replay->context, "it was run under other rules, so it may not be quite as it was");
    return STATUS_OK;
}

static ExitStatus write_world(const Simulation *simulation, const char *output, bool may_replace, Error *error) {
    Text text = {0};
    ExitStatus status =
        export_world(simulation->world, &simulation->schedule, &text, error) ? STATUS_OK : STATUS_FAILED;
    if (status == STATUS_OK && strcmp(output, "-") == 0)
        (void)fwrite(text.items, 1, text.count, stdout); // finish_output reports a failure
    else if (status == STATUS_OK && !output_file_write(output, &text, may_replace, error))
        status = STATUS_BAD_INPUT;
    list_free(&text);
    return status;
}

int export_main(int argc, char **argv) {
    Arguments arguments = arguments_parse(&usage, argc, argv);
    const char *output = arguments.values[OUTPUT];
    if (arguments.operands.count != 1) usage_error(&usage, "name one state folder");
    if (!output) usage_error(&usage, "name the world file to write, as in -o now.yaml");
    const bool to_stdout = strcmp(output, "-") == 0, may_replace = arguments.values[FORCE] != NULL;
    if (to_stdout && arguments.values[JSON]) usage_error(&usage, "--json and -o - both need standard output");
    const uint64_t tick = option_whole(&arguments, TO, UINT64_MAX, 0, MAX_TICK);
    char *path = database_path(arguments.operands.items[0]);
    signal(SIGXFSZ, SIG_IGN);

    Error error;
    Replay replay = {.from_tick = tick, .to_tick = tick, .context = path, .warn = print_warning};
    const char *at_fault = output;
    ExitStatus status =
        to_stdout || output_file_check(output, path, may_replace, &error) ? STATUS_OK : STATUS_BAD_INPUT;
    if (status == STATUS_OK) {
        replay.database = database_open(path, DATABASE_READ, &error);
        status = recover(&replay, &error);
        if (status != STATUS_OK) at_fault = path;
    }
    if (status == STATUS_OK) status = write_world(&replay.simulation, output, may_replace, &error);

    if (status != STATUS_OK) print_error(at_fault, &error);
    if (arguments.values[JSON] && status != STATUS_OK)
        print_json(json_pack("{sbso}", "ok", false, "error", json_of_error(at_fault, &error)));
    else if (arguments.values[JSON])
        print_json(json_pack("{sb so sI}", "ok", true, "output", json_of_text(output), "tick",
                             (json_int_t)replay.simulation.world->tick));
    else if (status == STATUS_OK && !to_stdout)
        print_line(stdout, STYLE_GREEN, "Wrote tick %" PRIu64 " to %s", replay.simulation.world->tick, output);
    database_close(replay.database);
    replay_free(&replay);
    free(path);
    arguments_free(&arguments);
    return (int)status;
}
