// atmosd check: finds what is wrong with worlds and scripts.
#include "server/run/check_command.h"

#include "common/cli/json.h"
#include "common/cli/options.h"
#include "common/cli/script_file.h"
#include "common/cli/terminal.h"
#include "common/devices/catalogue.h"
#include "common/ic10/check.h"
#include "server/import/import.h"
#include "server/run/run.h"
#include "server/worldfile/world_file.h"

#include <inttypes.h>

// Most notices come only from running, so a world is tried: for its own ticks within these bounds, and only while
// the work (cells, things and events, summed over the ticks) is small, so that a large world is checked quickly too.
enum { FEWEST_TRIAL_TICKS = 20, MOST_TRIAL_TICKS = 2000, MOST_TRIAL_WORK = 5000000 };

enum { JSON };
static const Option options[] = {[JSON] = {"json", NULL, "print one JSON object for each file", 0}};

static void print_statuses(void) { puts("Exit status: 0 if every file loads, even with warnings; 2 if one does not."); }

static const Usage usage = {
    .command = "atmosd check",
    .operands = "FILE...",
    .about = "Check world files (.yaml, .yml, .json), saves (.save, .xml, a folder) and IC10 scripts (any other file).",
    .options = options,
    .option_count = COUNT_OF(options),
    .more_help = print_statuses,
};

typedef struct {
    const char *path;
    json_t *warnings; // NULL unless they are wanted as JSON
    uint32_t warning_count;
} Findings;

static void warn(Findings *findings, uint32_t line, const char *code, const char *text) {
    findings->warning_count++;
    if (findings->warnings) {
        json_t *json = json_pack("{ssso}", "code", code, "text", json_of_text(text));
        if (line) json_object_set_new(json, "line", json_integer(line));
        json_array_append_new(findings->warnings, json);
        return;
    }
    print_styled(stderr, STYLE_BOLD, "%s:", findings->path);
    if (line) print_styled(stderr, STYLE_BOLD, "%u:", line);
    print_styled(stderr, STYLE_YELLOW, " warning:");
    print_line(stderr, STYLE_PLAIN, " %s [%s]", text, code);
}

static void settle_slips(WorldFile *file) {
    for (uint32_t i = 0; i < file->slips.count; i++) {
        Slip *slip = &file->slips.items[i];
        const Thing *thing = thing_of(&file->world->things, slip->while_running);
        if (thing && thing_is_running(thing)) slip->while_running = (ThingRef){0};
    }
}

static void try_world(WorldFile *file) {
    World *world = file->world;
    schedule_apply(&file->schedule, world, NULL, NULL);
    settle_slips(file);
    uint64_t work = 0;
    for (uint64_t ticks = 0;
         work < MOST_TRIAL_WORK && ticks < MOST_TRIAL_TICKS && (ticks < file->ticks || ticks < FEWEST_TRIAL_TICKS);
         ticks++) {
        work += schedule_tick(&file->schedule, world, NULL, NULL);
        work += world->cell_count + world->pool.members.count + file->slips.count;
        settle_slips(file);
    }
}

static bool check_world(Findings *findings, Error *error) {
    WorldFile file;
    // A save was not typed, so it has no slips; its import says what it could not trace.
    const WorldSource source = {.path = findings->path, .finds_slips = !path_is_save(findings->path)};
    if (!world_file_load(&source, &file, error)) return false;
    try_world(&file);
    for (uint32_t i = 0; i < file.slips.count; i++) {
        const Slip *slip = &file.slips.items[i];
        if (!slip->while_running.serial) warn(findings, slip->line, slip->code, slip->text);
    }
    for (uint32_t i = 0; i < file.world->notices.list.count; i++) {
        const Notice *notice = &file.world->notices.list.items[i];
        if (notice->state == NOTICE_CLEARED) continue;
        Text text = {0};
        text_printf(&text, "tick %" PRIu64 ": %s", notice->tick, notice->text);
        warn(findings, 0, notice->code, text.items);
        list_free(&text);
    }
    world_file_free(&file);
    return true;
}

static bool check_script(Findings *findings, Error *error) {
    Text source = {0};
    if (!read_script(findings->path, &source, error)) return false;
    ScriptReport report;
    const bool loads = script_check(&thing_type_table, source.items, source.count, &report);
    for (uint32_t i = 0; i < report.warnings.count; i++) {
        const Finding *warning = &report.warnings.items[i];
        warn(findings, warning->line + 1, warning->code, warning->text);
    }
    if (!loads) {
        error_set(error, ERROR_BAD_REQUEST, NULL, "%s", report.error.text);
        error->line = report.error.line + 1;
    }
    script_report_free(&report);
    list_free(&source);
    return loads;
}

static bool check_file(const char *path, bool as_json) {
    Findings findings = {.path = path, .warnings = as_json ? json_array() : NULL};
    const bool is_world = has_world_extension(path) || path_is_save(path);
    Error error;
    const bool loads = is_world ? check_world(&findings, &error) : check_script(&findings, &error);
    if (!loads) print_error(path, &error);
    if (as_json) {
        print_json(json_pack("{so ss sb so so*}", "file", json_of_text(path), "kind", is_world ? "world" : "script",
                             "ok", loads, "notices", findings.warnings, "error",
                             loads ? NULL : json_of_error(path, &error)));
    } else if (loads) {
        print_styled(stdout, STYLE_PLAIN, "%s: ok", path);
        if (findings.warning_count)
            printf(", with %u warning%s", findings.warning_count, findings.warning_count == 1 ? "" : "s");
        putchar('\n');
    }
    return loads;
}

int check_main(int argc, char **argv) {
    Arguments arguments = arguments_parse(&usage, argc, argv);
    if (!arguments.operands.count) usage_error(&usage, "name a world file or a script");
    bool all_load = true;
    for (uint32_t i = 0; i < arguments.operands.count; i++)
        all_load &= check_file(arguments.operands.items[i], arguments.values[JSON] != NULL);
    arguments_free(&arguments);
    return all_load ? STATUS_OK : STATUS_BAD_INPUT;
}
