// atmosd import SAVE -o WORLD
#include "server/run/import_command.h"

#include "common/cli/json.h"
#include "common/cli/options.h"
#include "common/cli/terminal.h"
#include "server/import/import.h"
#include "server/import/report.h"
#include "server/worldfile/world_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

static bool already_exists(Error *error) {
    return failure(error, ERROR_BAD_REQUEST, "it already exists; --force replaces it");
}

static bool check_output(const char *path, const char *save_path, bool may_replace, Error *error) {
    struct stat output, save;
    const bool is_the_save = stat(path, &output) == 0 && stat(save_path, &save) == 0 && output.st_dev == save.st_dev &&
                             output.st_ino == save.st_ino;
    if (is_the_save || path_is_save(path))
        return failure(error, ERROR_BAD_REQUEST,
                       "it is a folder or is named like a save; give a file such as base.yaml");
    if (lstat(path, &output) != 0) return true;
    if (!may_replace) return already_exists(error);
    return S_ISREG(output.st_mode) ||
           failure(error, ERROR_BAD_REQUEST, "it is not a plain file, so it cannot be replaced");
}

// Written aside and then renamed, so that a failure leaves an old file whole.
static bool write_output(const char *path, const Text *text, bool may_replace, Error *error) {
    Text aside = {0};
    text_printf(&aside, "%s.%d.tmp", path, (int)getpid());
    const char *written = may_replace ? aside.items : path;
    FILE *file = fopen(written, "wxe");
    bool ok = file && fwrite(text->items, 1, text->count, file) == text->count;
    if (file) ok = fclose(file) == 0 && ok && (!may_replace || rename(written, path) == 0);
    if (!ok && errno == EEXIST)
        already_exists(error);
    else if (!ok)
        error_set(error, ERROR_IO, NULL, "cannot write it: %s", strerror(errno));
    if (!ok && file) unlink(written);
    list_free(&aside);
    return ok;
}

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
    if (!to_stdout && !check_output(output, save_path, may_replace, &error))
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
    } else if (!write_output(output, &import.world, may_replace, &error)) {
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
