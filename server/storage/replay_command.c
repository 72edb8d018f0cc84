// atmosd replay: re-runs a stored history and verifies it. It only reads, so the server may be running.
#include "server/storage/replay_command.h"

#include "common/cli/history.h"
#include "common/cli/json.h"
#include "common/cli/options.h"
#include "common/cli/terminal.h"
#include "common/cli/times.h"
#include "common/cli/why_options.h"
#include "common/questions/inspect.h"
#include "common/state/hash.h"
#include "proto/rpc_value.h"
#include "server/run/report.h"
#include "server/run/trace.h"
#include "server/storage/deed_search.h"
#include "server/storage/folder.h"
#include "server/storage/moment.h"
#include "server/storage/replay.h"
#include "server/threads/thread_pool.h"

#include <inttypes.h>
#include <signal.h>
#include <time.h>

enum { TO, AT, FROM, TRACE, WHY, OF, THREADS, JSON, HISTORY, FILTERS };

static const Option options[] = {
    [TO] = {"to", "TICK", "stop at this tick, after its commands", 0},
    [AT] = {"at", "TIME", "stop where the server was at a local time: [YYYY-MM-DD ]HH:MM[:SS]", 0},
    [FROM] = {"from", "TICK", "begin at the nearest checkpoint before this tick, and trace from it", 0},
    [TRACE] = {"trace", "PATH,...", "print these fields at each tick, as CSV", 0},
    [WHY] = WHY_OPTION,
    [OF] = OF_OPTION,
    [THREADS] = THREADS_OPTION,
    [JSON] = {"json", NULL, "print one JSON object", 0},
    [HISTORY] = {"history", NULL, "list who sent which commands, and re-run nothing", 0},
    [FILTERS] = HISTORY_OPTIONS,
};

static void print_examples(void) {
    puts(
        "Examples:\n"
        "  atmosd replay ~/.local/state/atmosd/base\n"
        "  atmosd replay DIR --at 03:00 --why hab\n"
        "  atmosd replay DIR --history --user ada\n"
        "  atmosd replay DIR --from 9000 --to 9100 --trace hab.Pressure,hatch.Open\n\n"
        "Exit status: 0 if nothing is wrong, 1 for damage or a hash that differs, 2 for bad usage or no stored world.");
}

static const Usage usage = {
    .command = "atmosd replay",
    .operands = "DIR",
    .about = "Re-run the history in a state folder, and verify its checksums and hashes.",
    .options = options,
    .option_count = COUNT_OF(options),
    .more_help = print_examples,
};

typedef struct {
    const char *path;
    WhyQuestion why;
    bool as_json;
    uint64_t from_tick, last_tick;
    Trace trace;
    json_t *rows, *problems;
    Progress progress;
} Plan;

static time_t read_time(const char *text) {
    time_t moment = 0;
    if (time_of_text(text, &moment)) return moment;
    usage_error(&usage, "--at takes a time such as " TIME_EXAMPLES ", not \"%s\"", text);
}

static void note_problem(void *context, const char *text) {
    Plan *plan = context;
    json_array_append_new(plan->problems, json_of_text(text));
    Error error;
    error_set(&error, ERROR_STORAGE, NULL, "%s", text);
    print_error(plan->path, &error);
}

static void each_tick(void *context, World *world) {
    Plan *plan = context;
    progress_show(&plan->progress, (double)world->tick, (double)plan->last_tick, "tick %" PRIu64 " of %" PRIu64,
                  world->tick, plan->last_tick);
    if (world->tick < plan->from_tick) return;
    if (plan->rows)
        json_array_append_new(plan->rows, trace_json_row(&plan->trace, world));
    else
        trace_print_row(&plan->trace, world);
}

static bool check_plan(const Plan *plan, const Replay *replay, bool has_end, Error *error) {
    World *world = replay->simulation.world;
    const uint64_t first_tick = replay->past.count ? past_first_tick(&replay->past) : UINT64_MAX;
    const bool starts_late = replay->simulation.timeline == replay->to_timeline && replay->to_tick < replay->first_tick;
    if (has_end && (replay->to_tick < first_tick || starts_late || replay->to_tick > plan->last_tick))
        return failure(error, ERROR_BAD_REQUEST,
                       "tick %" PRIu64 " is not kept: history runs from tick %" PRIu64 " to %" PRIu64, replay->to_tick,
                       first_tick, plan->last_tick);
    if (plan->from_tick > plan->last_tick || plan->from_tick > replay->to_tick)
        return failure(error, ERROR_BAD_REQUEST, "--from is past the last tick to be replayed");
    if (!why_question_check(plan->why, world, error)) return false;
    // Only a warning, as the thing may be spawned later.
    for (uint32_t i = 0; i < plan->trace.columns.count; i++) {
        double value = 0;
        Error absent;
        if (!world_get(world, plan->trace.columns.items[i].path, &value, &absent))
            print_line(stderr, STYLE_YELLOW, "%s: warning: --trace: at tick %" PRIu64 ", %s", plan->path, world->tick,
                       absent.message);
    }
    return true;
}

static const char *verdict_of(const Plan *plan, const Replay *replay) {
    if (json_array_size(plan->problems) > replay->diverged) return "damaged";
    return replay->diverged ? "diverged" : replay->other_rules ? "unverified" : "verified";
}

static void report(Plan *plan, const Replay *replay) {
    World *world = replay->simulation.world;
    const bool ok = !json_array_size(plan->problems);
    const char *verdict = verdict_of(plan, replay);
    Arena arena = {0};
    Why why;
    const bool has_why = why_question_answer(plan->why, world, &arena, &why);
    if (plan->as_json) {
        json_t *json = json_pack("{ss sb sb ss sI sI so sI sI sO}", "name", world->name, "ok", ok, "verified",
                                 ok && !replay->other_rules, "result", verdict, "from", (json_int_t)replay->first_tick,
                                 "tick", (json_int_t)world->tick, "hash", json_of_hash(world_hash(world)), "commands",
                                 (json_int_t)replay->commands, "hashes_matched", (json_int_t)replay->hashes_matched,
                                 "problems", plan->problems);
        if (replay->other_rules) json_object_set_new(json, "other_rules", json_integer(replay->other_rules));
        if (replay->rewinds) json_object_set_new(json, "rewinds", json_integer((json_int_t)replay->rewinds));
        if (has_why) json_object_set_new(json, "why", json_of_why(&why));
        if (plan->rows) json_object_set(json, "trace", plan->rows);
        print_json(json);
    } else {
        FILE *stream = plan->trace.columns.count ? stderr : stdout;
        if (has_why) print_why(stream, &why);
        print_styled(stream, !ok ? STYLE_RED : replay->other_rules ? STYLE_YELLOW : STYLE_GREEN, "%s", verdict);
        print_line(stream, STYLE_PLAIN,
                   " %s: ticks %" PRIu64 " to %" PRIu64 ", %" PRIu64 " command%s, %" PRIu64
                   " stored hash%s matched, hash %016" PRIx64,
                   world->name, replay->first_tick, world->tick, replay->commands, replay->commands == 1 ? "" : "s",
                   replay->hashes_matched, replay->hashes_matched == 1 ? "" : "es", world_hash(world));
        if (replay->rewinds)
            print_line(stream, STYLE_PLAIN, "That includes what %" PRIu64 " rewind%s left behind.", replay->rewinds,
                       replay->rewinds == 1 ? "" : "s");
        if (replay->other_rules)
            print_line(stream, STYLE_PLAIN,
                       "Some of it was made under rules version %u. This release has version %d, and cannot check "
                       "those hashes.",
                       replay->other_rules, RULES_VERSION);
    }
    arena_free(&arena);
}

static ExitStatus refuse(const Plan *plan, const Error *error, ExitStatus status) {
    print_error(plan->path, error);
    if (plan->as_json) print_json(json_pack("{sbso}", "ok", false, "error", json_of_error(plan->path, error)));
    return status;
}

static ExitStatus run_plan(Plan *plan, const Arguments *arguments, Replay *replay, time_t at) {
    Error error;
    const Moment moment = moment_find(replay->database, at);
    plan->last_tick = moment.last_tick;
    if (arguments->values[AT]) {
        error_set(&error, ERROR_BAD_REQUEST, NULL, "its history does not reach back to %s", arguments->values[AT]);
        if (!moment.reaches_back) return refuse(plan, &error, STATUS_BAD_INPUT);
        replay->has_timeline = true;
        replay->timeline = moment.timeline_then;
        replay->to_tick = moment.tick_then;
        plan->last_tick = moment.tick_then;
        if (moment.is_ambiguous)
            print_line(stderr, STYLE_YELLOW,
                       "%s: warning: the server's clock was set back, so %s may have come twice; taking tick %" PRIu64,
                       plan->path, arguments->values[AT], moment.tick_then);
    }
    if (!replay_begin(replay, &error)) return refuse(plan, &error, STATUS_FAILED);
    if (!check_plan(plan, replay, replay->to_tick != UINT64_MAX, &error)) return refuse(plan, &error, STATUS_BAD_INPUT);
    if (replay->to_tick < plan->last_tick) plan->last_tick = replay->to_tick;
    const bool passed = replay_run(replay, &error);
    progress_clear();
    if (!passed && !replay->is_cut) return refuse(plan, &error, STATUS_BAD_INPUT);
    if (!passed) note_problem(plan, error.message);
    report(plan, replay);
    return json_array_size(plan->problems) ? STATUS_FAILED : STATUS_OK;
}

// Not value_unpack, whose limits are those of a request.
static bool unpack_found(const Text *packed, Arena *arena, Value *found, Error *error) {
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    const bool is_read = msgpack_unpack_next(&unpacked, packed->items, packed->count, NULL) == MSGPACK_UNPACK_SUCCESS
                             ? value_of_object(&unpacked.data, arena, found, error)
                             : failure(error, ERROR_STORAGE, "a stored command cannot be read");
    msgpack_unpacked_destroy(&unpacked);
    return is_read;
}

static ExitStatus list_history(const Plan *plan, Database *database, const Value *filters, Arena *arena) {
    DeedSearch search;
    Error error;
    if (!deed_search_from_value(filters, &search, &error)) return refuse(plan, &error, STATUS_BAD_INPUT);
    Text packed = {0};
    Value found;
    const bool is_found =
        deed_search_run(database, &search, NULL, &packed, &error) && unpack_found(&packed, arena, &found, &error);
    list_free(&packed);
    if (!is_found) return refuse(plan, &error, STATUS_FAILED);
    json_t *deeds = json_of_value(&found);
    if (plan->as_json)
        print_json(json_incref(deeds));
    else
        print_history(deeds);
    json_decref(deeds);
    return STATUS_OK;
}

int replay_main(int argc, char **argv) {
    Arguments arguments = arguments_parse(&usage, argc, argv);
    if (arguments.operands.count != 1) usage_error(&usage, "name one state folder");
    if (arguments.values[TO] && arguments.values[AT]) usage_error(&usage, "give --to or --at, not both");
    thread_pool_take_option(&arguments, THREADS);
    Arena arena = {0};
    const Value filters = history_options(&arguments, FILTERS, &arena);
    if (filters.count && !arguments.values[HISTORY])
        usage_error(&usage, "--%s goes with --history", filters.items[0].string);
    for (size_t row = 0; arguments.values[HISTORY] && row < JSON; row++)
        if (arguments.values[row]) usage_error(&usage, "--%s does not go with --history", options[row].name);
    const time_t at = arguments.values[AT] ? read_time(arguments.values[AT]) : 0;
    Plan plan = {.why = why_from_options(&arguments, WHY),
                 .as_json = arguments.values[JSON] != NULL,
                 .from_tick = option_whole(&arguments, FROM, 0, 0, MAX_TICK),
                 .progress = progress_start()};
    Replay replay = {.from_tick = plan.from_tick,
                     .to_tick = option_whole(&arguments, TO, UINT64_MAX, 0, MAX_TICK),
                     .context = &plan,
                     .warn = note_problem,
                     .each_tick = each_tick};
    plan.trace = trace_from_option(&arguments, TRACE);
    plan.problems = json_array();
    plan.rows = plan.as_json && plan.trace.columns.count ? json_array() : NULL;
    char *path = database_path(arguments.operands.items[0]);
    plan.path = path;

    signal(SIGXFSZ, SIG_IGN); // SQLite first tries to write its index of the log
    Error error;
    replay.database = database_open(path, DATABASE_READ, &error);
    ExitStatus status;
    if (!replay.database)
        status = refuse(&plan, &error, STATUS_BAD_INPUT);
    else if (arguments.values[HISTORY])
        status = list_history(&plan, replay.database, &filters, &arena);
    else
        status = run_plan(&plan, &arguments, &replay, at);

    database_close(replay.database);
    replay_free(&replay);
    json_decref(plan.rows);
    json_decref(plan.problems);
    trace_free(&plan.trace);
    free(path);
    arena_free(&arena);
    arguments_free(&arguments);
    return (int)status;
}
