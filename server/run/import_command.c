// atmosd import SAVE -o WORLD
#include "server/run/import_command.h"

#include "common/cli/json.h"
#include "common/cli/options.h"
#include "common/cli/terminal.h"
#include "server/import/import.h"
#include "server/import/report.h"
#include "server/run/output_file.h"
#include "server/worldfile/world_file.h"

#include <string.h>

enum { OUTPUT, FORCE, JSON };

static const Option options[] = {
    [OUTPUT] = {"output", "WORLD", "the world file to write, or - for standard output", 'o'},
    [FORCE] = {"force", NULL, "replace WORLD if it exists", 'f'},
    [JSON] = {"json", NULL, "print the report as JSON", 0},
};

static const Usage usage = {
    .command = "atmosd import",
    .operands = "SAVE -o WORLD",
    .about = "Turn a Stationeers save (a .save file, a save folder or a world.xml) into a world file,\n"
             "and report what was imported, left out and guessed. The save is only read.",
    .options = options,
    .option_count = COUNT_OF(options),
};

// A save within its own limits can still be past a world's, and a file that does not load is of no use.
static bool check_that_it_loads(const Text *text, Error *error) {
    WorldFile file;
    if (!world_file_load(&(WorldSource){.bytes = text->items, .length = text->count}, &file, error))
        return failure(error, error->code, "the save does not fit in a world: %s", error->message);
    world_file_free(&file);
    return true;
}

static int refuse(const char *path, const Error *error, bool as_json, ExitStatus status) {
    print_error(path, error);
    if (as_json) print_json(json_pack("{so}", "error", json_of_error(path, error)));
    return (int)status;
}

static int import_to(const char *save_path, const char *output, bool may_replace, bool as_json) {
    const bool to_stdout = !strcmp(output, "-");
    Error error;
    if (!to_stdout && !output_file_check(output, save_path, may_replace, &error))
        return refuse(output, &error, as_json, STATUS_BAD_INPUT);
    Import import;
    if (!import_save(save_path, &import, &error)) return refuse(save_path, &error, as_json, STATUS_BAD_INPUT);
    json_t *report = import.report;
    int status = STATUS_OK;
    if (!check_that_it_loads(&import.world, &error)) {
        status = refuse(save_path, &error, as_json, STATUS_BAD_INPUT);
    } else if (to_stdout) {
        fputs(import.world.items, stdout);
        report_print(report, stderr);
    } else if (!output_file_write(output, &import.world, may_replace, &error)) {
        status = refuse(output, &error, as_json, STATUS_BAD_INPUT);
    } else if (as_json) {
        json_object_set_new(report, "output", json_of_text(output));
        print_json(json_incref(report));
    } else {
        report_print(report, stdout);
        print_line(stdout, STYLE_GREEN, "Wrote %s", output);
    }
    import_free(&import);
    return status;
}

int import_main(int argc, char **argv) {
    Arguments arguments = arguments_parse(&usage, argc, argv);
    const char *output = arguments.values[OUTPUT];
    if (arguments.operands.count != 1) usage_error(&usage, "name one save: a .save file, a save folder or a world.xml");
    if (!output) usage_error(&usage, "name the world file to write, as in -o base.yaml");
    if (!strcmp(output, "-") && arguments.values[JSON])
        usage_error(&usage, "--json and -o - both need standard output");
    const int status = import_to(arguments.operands.items[0], output, arguments.values[FORCE], arguments.values[JSON]);
    arguments_free(&arguments);
    return status;
}
