// atmosd run: ticks worlds as fast as they go, and checks their expectations.
#include "server/run/run.h"

#include "common/cli/json.h"
#include "common/cli/terminal.h"
#include "common/cli/why_options.h"
#include "server/run/chip_trace.h"
#include "server/run/junit.h"
#include "server/run/repairs.h"
#include "server/run/report.h"
#include "server/run/trace.h"
#include "server/threads/thread_pool.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum { TICKS, SET, REMOVE, TRACE, TRACE_CHIP, WHY, OF, JUNIT, THREADS, JSON };

static const Option options[] = {
    [TICKS] = {"ticks", "N", "run N ticks of 0.5 s, in place of the file's own number", 0},
    [SET] = SET_OPTION,
    [REMOVE] = REMOVE_OPTION,
    [TRACE] = {"trace", "PATH,...", "print these fields at each tick, as CSV", 0},
    [TRACE_CHIP] = {"trace-chip", "NAME", "print each line that this chip runs, with what it read and wrote", 0},
    [WHY] = WHY_OPTION,
    [OF] = OF_OPTION,
    [JUNIT] = {"junit", "FILE", "write the results as JUnit XML", 0},
    [THREADS] = THREADS_OPTION,
    [JSON] = {"json", NULL, "print one JSON object for each world", 0},
};

static void print_examples(void) {
    puts("Examples:\n"
         "  atmosd run tests/*.yaml --junit results.xml\n"
         "  atmosd run base.yaml --ticks 20 --why hab\n"
         "  atmosd run base.yaml --ticks 20 --why hab --of heat\n"
         "  atmosd run lock.yaml --trace lock.Pressure,outer.Open > lock.csv\n\n"
         "Exit status: 0 if every world passed, 1 if one failed, 2 for bad usage or a bad file.");
}

static const Usage usage = {
    .command = "atmosd run",
    .operands = "WORLD...",
    .about = "Run each world with no sockets, as fast as it goes, and check its expectations.",
    .options = options,
    .option_count = COUNT_OF(options),
    .more_help = print_examples,
};

typedef struct {
    bool has_ticks, as_json;
    uint64_t ticks;
    Repairs repairs;
    WhyQuestion why;
    Trace trace;
    ChipTrace chip_trace;
    FILE *junit;
    FILE *for_people; // stderr while the trace has stdout
} Plan;

bool has_world_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && (strcasecmp(dot, ".yaml") == 0 || strcasecmp(dot, ".yml") == 0 || strcasecmp(dot, ".json") == 0);
}

// Before the first tick, so that a typing mistake does not cost a long run.
static bool check_plan(const Plan *plan, const WorldFile *file, Error *error) {
    if (!why_question_check(plan->why, file->world, error)) return false;
    for (uint32_t i = 0; i < plan->trace.columns.count; i++)
        if (!world_file_check_path(file, plan->trace.columns.items[i].path, error))
            return failure(error, error->code, "--trace: %s", error->message);
    return chip_trace_check(plan->chip_trace.name, file, error);
}

// `rows` takes the trace under --json.
static void play(Plan *plan, const char *path, Verdicts *verdicts, json_t *rows) {
    const WorldFile *file = verdicts->file;
    World *world = file->world;
    const uint64_t ticks = plan->has_ticks ? plan->ticks : file->ticks;
    Progress progress = progress_start();
    uint64_t notices_seen = 0;
    verdicts_check_tick_zero(verdicts);
    for (;;) {
        if (!plan->as_json) {
            print_new_notices(path, world, &notices_seen);
            trace_print_row(&plan->trace, world);
        } else if (rows) {
            json_array_append_new(rows, trace_json_row(&plan->trace, world));
        }
        if (world->tick == file->first_tick + ticks) break;
        progress_show(&progress, (double)(world->tick - file->first_tick), (double)ticks,
                      "%s: tick %" PRIu64 " of %" PRIu64, path, world->tick, file->first_tick + ticks);
        chip_trace_attach(&plan->chip_trace, world);
        verdicts_tick(verdicts);
    }
    progress_clear();
    verdicts_finish(verdicts, ticks < file->ticks);
}

static void report(const Plan *plan, const char *path, const Verdicts *verdicts, json_t *rows) {
    Arena arena = {0};
    Why why;
    const bool has_why = why_question_answer(plan->why, verdicts->file->world, &arena, &why);
    if (plan->as_json) {
        json_t *json = json_of_run(path, verdicts);
        if (has_why) json_object_set_new(json, "why", json_of_why(&why));
        if (rows) json_object_set_new(json, "trace", rows);
        if (plan->chip_trace.rows) json_object_set_new(json, "chip_trace", plan->chip_trace.rows);
        print_json(json);
    } else {
        if (has_why) print_why(plan->for_people, &why);
        print_run(plan->for_people, path, verdicts);
    }
    fflush(stdout);
    arena_free(&arena);
}

static ExitStatus run_world(Plan *plan, const char *path) {
    const clock_t started = clock();
    WorldFile file;
    Error error;
    Verdicts verdicts = {0};
    bool is_ready = world_file_load(&(WorldSource){.path = path}, &file, &error) && check_plan(plan, &file, &error);
    if (is_ready) {
        verdicts = verdicts_start(&file);
        verdicts_apply_tick_zero(&verdicts);
        is_ready = repairs_apply(plan->repairs, file.world, &error);
    }
    if (!is_ready) {
        verdicts_free(&verdicts);
        print_error(path, &error);
        if (plan->as_json) print_json(json_of_bad_file(path, &error));
        if (plan->junit) junit_add_bad_input(plan->junit, path, &error);
        world_file_free(&file);
        return STATUS_BAD_INPUT;
    }
    json_t *rows = plan->as_json && plan->trace.columns.count ? json_array() : NULL;
    plan->chip_trace.rows = plan->as_json && plan->chip_trace.name ? json_array() : NULL;
    play(plan, path, &verdicts, rows);
    report(plan, path, &verdicts, rows);
    if (plan->junit) junit_add_run(plan->junit, path, &verdicts, (double)(clock() - started) / CLOCKS_PER_SEC);
    const ExitStatus status = verdicts.failed ? STATUS_FAILED : STATUS_OK;
    verdicts_free(&verdicts);
    world_file_free(&file);
    return status;
}

static Plan read_plan(const Arguments *arguments) {
    const char *asked_of = arguments->values[WHY];
    if (!arguments->operands.count && asked_of && *asked_of)
        usage_error(&usage, "name a world file, and put it before --why, which took \"%s\" as its target", asked_of);
    if (!arguments->operands.count) usage_error(&usage, "name a world file");
    // In "--junit *.yaml" the first world would be overwritten.
    const char *junit_path = arguments->values[JUNIT];
    if (junit_path && has_world_extension(junit_path))
        usage_error(&usage, "--junit would overwrite \"%s\", which is named like a world file", junit_path);
    Plan plan = {.has_ticks = arguments->values[TICKS] != NULL,
                 .as_json = arguments->values[JSON] != NULL,
                 .ticks = option_whole(arguments, TICKS, 0, 0, MAX_TICK),
                 .repairs = repairs_from_options(arguments, SET),
                 .why = why_from_options(arguments, WHY),
                 .trace = trace_from_option(arguments, TRACE)};
    plan.chip_trace.name = arguments->values[TRACE_CHIP];
    if (plan.chip_trace.name && plan.trace.columns.count && !plan.as_json)
        usage_error(&usage, "--trace-chip would break into the CSV of --trace; give one of them, or add --json");
    plan.trace.names_world = arguments->operands.count > 1;
    plan.for_people = plan.trace.columns.count ? stderr : stdout;
    return plan;
}

static ExitStatus run_worlds(Plan *plan, const Arguments *arguments) {
    ExitStatus worst = STATUS_OK;
    uint32_t passed = 0;
    for (uint32_t i = 0; i < arguments->operands.count; i++) {
        const ExitStatus status = run_world(plan, arguments->operands.items[i]);
        passed += status == STATUS_OK;
        if (status > worst) worst = status;
    }
    if (arguments->operands.count > 1 && !plan->as_json)
        print_line(plan->for_people, STYLE_BOLD, "%u of %u worlds passed", passed, arguments->operands.count);
    return worst;
}

int run_main(int argc, char **argv) {
    Arguments arguments = arguments_parse(&usage, argc, argv);
    Plan plan = read_plan(&arguments);
    thread_pool_take_option(&arguments, THREADS);
    const char *junit_path = arguments.values[JUNIT];
    Error error;
    if (junit_path) plan.junit = junit_open(junit_path, &error);
    bool reported = !junit_path || plan.junit;
    const ExitStatus status = reported ? run_worlds(&plan, &arguments) : STATUS_BAD_INPUT;
    if (plan.junit) reported = junit_close(plan.junit, &error);
    if (!reported) print_error(junit_path, &error);
    trace_free(&plan.trace);
    arguments_free(&arguments);
    return (int)(reported || status ? status : STATUS_FAILED);
}
