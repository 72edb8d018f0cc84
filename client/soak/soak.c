// A soak goes through its phases on a repeating timer, the beat. First one observer surveys the world. Then the rest
// join, and commands and chaos run for the planned time. Last, every observer must catch up with the server's final
// tick. Any part may call soak_fail, and the next beat then closes everything, which lets the loop end.
#include "client/soak/soak.h"

#include "client/soak/chaos.h"
#include "client/soak/commands.h"
#include "client/soak/guests.h"
#include "client/soak/observers.h"
#include "client/soak/players.h"
#include "common/cli/options.h"
#include "common/cli/terminal.h"
#include "common/world/world.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum {
    LONGEST_START_S = 600,               // the largest world file takes a while to load
    LONGEST_CATCH_UP_S = 2 * PATIENCE_S, // a stalled visitor may outlast the run
    LONGEST_WAIT_FOR_GUESTS_S = 10,
    SPARE_DESCRIPTORS = 64,
    BEATS_PER_MEMORY_SAMPLE = 5,
};

typedef struct {
    Soak *soak;
    uv_timer_t beat;
    uint64_t beats;
    Progress progress;
    double phase_started_s, next_status_s;

    bool status_is_pending, status_is_last; // last: asked for after the run
    uint64_t kills_at_status;               // the server's counters start again with it
    uint64_t overruns, resyncs;             // as last read
    bool knows_last_tick;
    uint64_t last_tick;
} Run;

static volatile sig_atomic_t interrupted;
static void interrupt(int signal_number) { interrupted = signal_number; }

void soak_fail(Soak *soak, const char *format, ...) {
    if (soak->failure[0]) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(soak->failure, sizeof soak->failure, format, arguments);
    va_end(arguments);
}

static double status_number(Soak *soak, const AtmosValue *status, const char *key) {
    const AtmosValue *value = atmos_member(status, key);
    if (value && value->kind == ATMOS_NUMBER) return value->number;
    soak_fail(soak, "the server's status has no %s", key);
    return 0;
}

static void add_rise(uint64_t *total, uint64_t *last, double found) {
    const uint64_t now = found > 0 && found < 0x1p63 ? (uint64_t)found : 0;
    if (now > *last) *total += now - *last;
    *last = now;
}

static void on_status(void *context, const AtmosValue *status, const AtmosError *error) {
    Run *run = context;
    Soak *soak = run->soak;
    run->status_is_pending = false;
    if (error) {
        if (!soak->counts.kills) soak_fail(soak, "the server gave no status: %s", error->message);
        return;
    }
    const double ledger_error = status_number(soak, status, "ledger_error");
    if (!(ledger_error <= soak->ledger_error)) soak->ledger_error = ledger_error;
    if (!(ledger_error <= LEDGER_TOLERANCE))
        soak_fail(soak, "the ledger is out by %g, and may be by %g", ledger_error, LEDGER_TOLERANCE);

    if (run->kills_at_status != soak->counts.kills) {
        run->overruns = 0;
        run->resyncs = 0;
    }
    run->kills_at_status = soak->counts.kills;
    add_rise(&soak->counts.overruns, &run->overruns, status_number(soak, status, "overruns"));
    add_rise(&soak->counts.resyncs, &run->resyncs, status_number(soak, status, "resyncs"));
    if (!run->status_is_last) return;
    run->knows_last_tick = true;
    add_rise(&run->last_tick, &(uint64_t){0}, status_number(soak, status, "tick"));
}

// It shares the commands' connection, so the last status also shows that every command was answered.
static void ask_status(Run *run) {
    if (run->status_is_pending) return;
    run->status_is_pending = true;
    run->status_is_last = run->soak->phase == PHASE_CATCHING_UP;
    atmos_call(run->soak->control, "status", NULL, 0, on_status, run);
}

static void enter(Run *run, SoakPhase phase) {
    run->soak->phase = phase;
    run->phase_started_s = monotonic_s();
}

static void beat_surveying(Run *run, double elapsed_s) {
    Soak *soak = run->soak;
    if (!observers_whole_world(soak)) {
        if (elapsed_s > PATIENCE_S) soak_fail(soak, "no snapshot came in %d s", PATIENCE_S);
        return;
    }
    observers_join(soak);
    if (soak->guests) guests_invite(soak);
    if (!soak->plan.server) {
        commands_start(soak);
        players_start(soak);
    }
    if (soak->plan.chaos) chaos_start(soak);
    enter(run, PHASE_RUNNING);
}

static void beat_running(Run *run, double elapsed_s) {
    Soak *soak = run->soak;
    soak->ran_s = fmin(elapsed_s, soak->plan.seconds);
    progress_show(&run->progress, soak->ran_s, soak->plan.seconds,
                  "%u observers, %" PRIu64 " frames, %" PRIu64 " commands", soak->plan.observers, soak->counts.frames,
                  soak->counts.commands);
    if (soak->commands) commands_beat(soak);
    if (soak->child.pid && run->beats % BEATS_PER_MEMORY_SAMPLE == 0)
        memory_add(&soak->memory, soak->ran_s / soak->plan.seconds, child_resident_bytes(&soak->child));
    if (elapsed_s >= run->next_status_s) {
        run->next_status_s = elapsed_s + 1;
        ask_status(run);
    }
    if (elapsed_s >= soak->plan.seconds) enter(run, PHASE_CATCHING_UP);
}

static void beat_catching_up(Run *run, double elapsed_s) {
    Soak *soak = run->soak;
    const bool awaits_guests = soak->guests && !guests_are_back(soak) && elapsed_s < LONGEST_WAIT_FOR_GUESTS_S;
    const bool is_calm =
        (!soak->chaos || chaos_is_over(soak)) && (!soak->players || players_are_done(soak)) && !awaits_guests;
    if (is_calm && !run->knows_last_tick) ask_status(run);
    const uint32_t behind = observers_behind(soak, run->last_tick);
    if (run->knows_last_tick && !behind) {
        if (!soak->plan.server) observers_check_streams(soak);
        enter(run, PHASE_OVER);
    }
    if (elapsed_s <= LONGEST_CATCH_UP_S) return;
    if (behind)
        soak_fail(soak, "%u observers had not reached tick %" PRIu64 " after %d s", behind, run->last_tick,
                  LONGEST_CATCH_UP_S);
    else
        soak_fail(soak, "the server left a request unanswered for %d s", LONGEST_CATCH_UP_S);
}

static void on_beat(uv_timer_t *timer) {
    Run *run = timer->data;
    Soak *soak = run->soak;
    run->beats++;
    if (interrupted) soak_fail(soak, "interrupted");
    if (!soak->failure[0] && (soak->plan.server || !child_has_ended(&soak->child))) {
        const double elapsed_s = monotonic_s() - run->phase_started_s;
        if (soak->chaos) chaos_beat(soak);
        if (soak->players) players_beat(soak);
        if (soak->guests) guests_beat(soak);
        if (soak->phase == PHASE_SURVEYING)
            beat_surveying(run, elapsed_s);
        else if (soak->phase == PHASE_RUNNING)
            beat_running(run, elapsed_s);
        else
            beat_catching_up(run, elapsed_s);
        if (soak->phase != PHASE_OVER) return;
    }
    observers_close(soak);
    if (soak->chaos) chaos_dismiss_visitors(soak);
    if (soak->players) players_close(soak);
    atmos_close(soak->control);
    uv_close((uv_handle_t *)timer, NULL);
}

static bool raise_file_limit(uint32_t sockets, Error *error) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_max >= sockets + SPARE_DESCRIPTORS ||
           failure(error, ERROR_LIMIT, "this soak needs %u open files, and the limit (ulimit -Hn) is %ju",
                   sockets + SPARE_DESCRIPTORS, (uintmax_t)limit.rlim_max);
}

static bool start_server(Soak *soak, uint32_t sockets, Error *error) {
    Child *child = &soak->child;
    // Twice over, since the server may hear of a client's arrival before it hears that the last one left.
    *child = (Child){.world = soak->plan.world, .rate_hz = soak->plan.rate_hz, .clients = 2 * sockets};
    if (!child_prepare(child, error) || !child_start(child, error)) return false;
    soak->address = child->rpc.address;
    for (const double deadline_s = monotonic_s() + LONGEST_START_S; !child_is_listening(child); uv_sleep(BEAT_MS)) {
        if (interrupted) return failure(error, ERROR_IO, "interrupted");
        if (monotonic_s() > deadline_s)
            return failure(error, ERROR_IO, "the server did not start in %d s", LONGEST_START_S);
        if (!child_has_ended(child)) continue;
        child_print_log(child);
        const bool is_bad_input = WIFEXITED(child->wait_status) && WEXITSTATUS(child->wait_status) == STATUS_BAD_INPUT;
        return failure(error, is_bad_input ? ERROR_BAD_REQUEST : ERROR_IO, "the server %s", child_ending(child));
    }
    return state_folder_token(child->folder.items, soak->token, error);
}

static void stop_server(Soak *soak) {
    Child *child = &soak->child;
    if (!child_has_ended(child)) kill(child->pid, SIGTERM);
    for (const double deadline_s = monotonic_s() + PATIENCE_S; !child_has_ended(child); uv_sleep(BEAT_MS)) {
        if (monotonic_s() < deadline_s) continue;
        soak_fail(soak, "the server was still running %d s after SIGTERM", PATIENCE_S);
        return;
    }
    if (child->wait_status == 0 && (soak->phase == PHASE_OVER || soak->failure[0])) return;
    // Whatever else went wrong followed from this.
    soak->failure[0] = '\0';
    soak_fail(soak, "the server %s", child_ending(child));
}

bool soak_run(Soak *soak, Error *error) {
    const Plan *plan = &soak->plan;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    signal(SIGHUP, interrupt);
    const uint32_t sockets = plan->observers + plan->players + 1 + (plan->chaos ? MOST_VISITORS : 0) +
                             (plan->listen ? 2 * MOST_GUEST_LINKS : 0);
    if (plan->listen && !guests_listen(soak, error)) return false;
    soak->address = plan->server;
    if (!raise_file_limit(sockets, error) || (!plan->server && !start_server(soak, sockets, error))) return false;

    Run run = {.soak = soak, .progress = progress_start(), .beat.data = &run};
    uv_loop_init(&soak->loop);
    const AtmosOptions control = {.address = soak->address, .token = soak->token[0] ? soak->token : NULL};
    soak->control = atmos_connect(&soak->loop, &control, NULL);
    observers_survey(soak);
    enter(&run, PHASE_SURVEYING);
    uv_timer_init(&soak->loop, &run.beat);
    uv_timer_start(&run.beat, on_beat, BEAT_MS, BEAT_MS);
    uv_run(&soak->loop, UV_RUN_DEFAULT);
    uv_loop_close(&soak->loop);
    progress_clear();

    if (plan->server) return true;
    stop_server(soak);
    const double growth = memory_growth(&soak->memory);
    if (plan->seconds >= MEMORY_JUDGED_FROM_S && growth > MEMORY_GROWTH_ALLOWED)
        soak_fail(soak, "the server's memory grew by %.1f%% after warm-up", 100 * growth);
    if (soak->failure[0] && !interrupted) child_print_log(&soak->child);
    return true;
}

void soak_free(Soak *soak) {
    if (soak->child.clients) child_remove(&soak->child);
    commands_free(soak);
    guests_free(soak);
    free(soak->players);
    free(soak->chaos);
    list_free(&soak->cells);
}
