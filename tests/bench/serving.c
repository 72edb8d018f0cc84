// What a host and its clients wait for, and what the server holds, through the real programs on loopback.
#include "common/base/text.h"
#include "tests/bench/bench.h"
#include "tests/bench/prober.h"
#include "tests/bench/served.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { MILLION = 1000000, WARM_TICKS = 20, LONG_SAMPLES = 3 };

static const AtmosSubscription all_cells = {.cells = true};

static double server_ms(const Served *served) { return 1e3 * child_cpu_seconds(&served->child); }

static void step(Served *served, int ticks) {
    char arguments[16];
    snprintf(arguments, sizeof arguments, "[%d]", ticks);
    served_call(served, "step", arguments);
}

// The most that is resident at any moment of three ticks and a checkpoint.
static double peak_bytes(Served *served, const Caller *observer) {
    double samples[LONG_SAMPLES];
    for (int i = 0; i < LONG_SAMPLES; i++) {
        child_reset_peak(&served->child);
        for (int tick = 0; tick < 3; tick++) {
            const uint64_t next = observer ? observer->frame_tick + 1 : 0;
            step(served, 1);
            if (observer) caller_await_tick(served, observer, next);
        }
        served_call(served, "save", "[]");
        samples[i] = child_peak_bytes(&served->child);
    }
    return median(samples, LONG_SAMPLES);
}

static void report_memory(const char *what, WorldShape shape, int size, Result result, double unit_bytes) {
    Served served;
    Caller observer;
    served_create(&served, shape, size);
    served_start(&served);
    step(&served, WARM_TICKS);
    result.what = what;
    result.figure = peak_bytes(&served, NULL) / unit_bytes;
    report(result);
    caller_join(&served, &observer, &all_cells);
    caller_await_tick(&served, &observer, 0);
    result.what = "The same with an observer of every cell";
    result.figure = peak_bytes(&served, &observer) / unit_bytes;
    report(result);
    caller_leave(&observer);
    served_kill(&served);
    served_destroy(&served);
}

void bench_memory(void) {
    const Result each = {.unit = "B a cell", .most = 200};
    report_memory("Peak memory, serving 1,000,000 awake cells given as rooms", WORLD_ROOMS, MILLION, each, MILLION);
    report_memory("Peak memory, the cells given one by one", WORLD_CELLS, MILLION, each, MILLION);
    report_memory("Peak memory, serving the demo", WORLD_DEMO, 0, (Result){.unit = "MB", .most = 10}, 1e6);
}

// Milliseconds of the server's or the program's CPU time, unless a comment says otherwise.
typedef enum {
    START,   // from nothing stored to the first answer
    TICK,    // one of a `step` of 20, with its journal and any checkpoint
    RUN,     // the same ticks in `atmosd run`, as the difference between two runs
    STATUS,  // after a tick, so that the hash and the ledger are worked out again
    HOLD,    // wall time for which a `save` keeps ticks from running, by the server's own metric
    JOIN,    // a first subscription to every cell, until its snapshot is applied
    WATCHED, // a `step` of 1 and its delta to that observer
    DECODE,  // the observer's time for that delta
    RECOVER, // after kill -9, with as many ticks to replay as a checkpoint can be behind
    REPLAY,  // `atmosd replay` on all of that history, for each tick
    BACKUP,
    MEASURE_COUNT
} Measure;

static double spent_on(Served *served, const char *method, const char *arguments) {
    const double before = server_ms(served);
    served_call(served, method, arguments);
    return server_ms(served) - before;
}

static void measure_observer(Served *served, double ms[MEASURE_COUNT]) {
    Caller observer;
    double before = server_ms(served), watched[SAMPLES], decoded[SAMPLES];
    caller_join(served, &observer, &all_cells);
    caller_await_tick(served, &observer, 0);
    ms[JOIN] = server_ms(served) - before;
    for (int i = 0; i < SAMPLES; i++) {
        const uint64_t next = observer.frame_tick + 1;
        const double own_before = cpu_seconds();
        before = server_ms(served);
        step(served, 1);
        caller_await_tick(served, &observer, next);
        watched[i] = server_ms(served) - before;
        decoded[i] = 1e3 * (cpu_seconds() - own_before);
    }
    ms[WATCHED] = median(watched, SAMPLES);
    ms[DECODE] = median(decoded, SAMPLES);
    caller_leave(&observer);
}

static void measure_life(Served *served, double ms[MEASURE_COUNT]) {
    served_start(served);
    ms[START] = server_ms(served);
    step(served, WARM_TICKS);
    served_call(served, "save", "[]");
    ms[HOLD] = 1e3 * atmosd_metric(&served->child, "atmosd_checkpoint_pause_max_seconds");
    const double before = server_ms(served);
    step(served, WARM_TICKS);
    ms[TICK] = (server_ms(served) - before) / WARM_TICKS;
    step(served, 1);
    ms[STATUS] = spent_on(served, "status", "[]");
    measure_observer(served, ms);

    served_call(served, "save", "[]");
    step(served, (int)fmin(600 / ms[TICK], 20000)); // a checkpoint begins at 700 ms, so sooner on a busy machine
    const double ticks = atmosd_metric(&served->child, "atmosd_tick");
    served_kill(served);
    served_start(served);
    ms[RECOVER] = server_ms(served);
    ms[BACKUP] = 1e3 * served_run(served, "atmosd backup state state/copy");
    served_kill(served);
    ms[REPLAY] = 1e3 * served_run(served, "atmosd replay state") / ticks;
    served_forget_state(served);
    ms[RUN] = 1e3 *
              (served_run(served, "atmosd run world.yaml --ticks 60") -
               served_run(served, "atmosd run world.yaml --ticks 20")) /
              40;
}

static void measure_world(WorldShape shape, int size, double medians[MEASURE_COUNT]) {
    Served served;
    served_create(&served, shape, size);
    double ms[LONG_SAMPLES][MEASURE_COUNT];
    for (int i = 0; i < LONG_SAMPLES; i++) measure_life(&served, ms[i]);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        double samples[LONG_SAMPLES];
        for (int i = 0; i < LONG_SAMPLES; i++) samples[i] = ms[i][measure];
        medians[measure] = median(samples, LONG_SAMPLES);
    }
    served_destroy(&served);
}

static const char *const measure_names[MEASURE_COUNT] = {
    [START] = "Start to first answer",
    [TICK] = "A tick of `step`",
    [STATUS] = "`status` after a tick",
    [HOLD] = "Ticks held by `save`",
    [JOIN] = "An observer of every cell joining",
    [WATCHED] = "A tick with its delta to that observer",
    [DECODE] = "The observer applying it",
    [RECOVER] = "Recovery at its longest",
    [REPLAY] = "`replay`, for each tick",
    [BACKUP] = "`backup`",
};

static void report_measure(const char *world, Measure measure, const double *ms, Result result) {
    char what[128];
    snprintf(what, sizeof what, "%s, %s", measure_names[measure], world);
    result.what = what;
    result.unit = "ms";
    result.figure = ms[measure];
    report(result);
}

static void report_world(const char *world, const double *ms, const char *other_name, const double *other_ms) {
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        const bool has_run = measure == TICK || measure == REPLAY;
        if (measure_names[measure])
            report_measure(world, measure, ms,
                           has_run ? (Result){.baseline_name = "`atmosd run`", .baseline = ms[RUN]}
                                   : (Result){.baseline_name = other_name, .baseline = other_ms[measure]});
    }
}

// Each `save` is sent at another moment between two ticks.
static double latest_tick_while_saving_ms(void) {
    Served served;
    served_create(&served, WORLD_ROOMS, MILLION);
    served_start(&served);
    step(&served, WARM_TICKS);
    served_call(&served, "save", "[]");
    served_call(&served, "resume", "[]");
    uv_sleep(1100);
    for (unsigned i = 0; i < 8; i++) {
        served_call(&served, "save", "[]");
        uv_sleep(500 + 60 * i);
    }
    const double ms = 1e3 * atmosd_metric(&served.child, "atmosd_tick_lateness_max_seconds");
    served_kill(&served);
    served_destroy(&served);
    return ms;
}

static double held_ms(WorldShape shape, int size) {
    Served served;
    served_create(&served, shape, size);
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        served_start(&served);
        step(&served, WARM_TICKS);
        served_call(&served, "save", "[]");
        samples[i] = 1e3 * atmosd_metric(&served.child, "atmosd_checkpoint_pause_max_seconds");
        served_kill(&served);
    }
    served_destroy(&served);
    return median(samples, SAMPLES);
}

void bench_saves(void) {
    report((Result){"Ticks held by `save`, 1,000,000 cells", "ms", held_ms(WORLD_ROOMS, MILLION), .most = 10});
    report((Result){"The latest tick at 2 Hz, over 8 such saves", "ms", latest_tick_while_saving_ms(), .most = 10});
}

// A ratio far above 10 shows work that grows faster than the world.
void bench_served_cells(void) {
    double small[MEASURE_COUNT], large[MEASURE_COUNT];
    measure_world(WORLD_ROOMS, MILLION / 10, small);
    report_measure("100,000 cells", HOLD, small, (Result){.most = 20});
    report_measure("100,000 cells", RECOVER, small, (Result){.most = 2000});
    measure_world(WORLD_ROOMS, MILLION, large);
    report_world("1,000,000 cells", large, "100,000", small);
}

// Both worlds have the same 1,000 rooms of 125 cells.
void bench_served_things(void) {
    double few[MEASURE_COUNT], many[MEASURE_COUNT], chips[MEASURE_COUNT];
    measure_world(WORLD_THINGS, 8500, few);
    measure_world(WORLD_THINGS, 85000, many);
    report_world("85,000 things", many, "8,500", few);
    measure_world(WORLD_CHIPS, 10000, chips);
    report_measure("10,000 chips", TICK, chips, (Result){.baseline_name = "`atmosd run`", .baseline = chips[RUN]});
    report_measure("10,000 chips", WATCHED, chips, (Result){0});
    report_measure("10,000 chips", DECODE, chips, (Result){0});
    report_measure("10,000 chips", HOLD, chips, (Result){0});
}

typedef struct {
    const char *what, *method, *arguments;
    int rounds, depth;
} Calls;

// Wall time for each call, with the client's share and the disk's.
static double call_us(Served *served, const Calls *calls) {
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        const uint64_t began = uv_hrtime();
        for (int round = 0; round < calls->rounds; round++)
            served_pipeline(served, calls->depth, calls->method, calls->arguments);
        samples[i] = (double)(uv_hrtime() - began) / 1e3 / calls->rounds / calls->depth;
    }
    return median(samples, SAMPLES);
}

// What a durable command cannot beat: a small write that reaches the same disk.
static double flush_us(const Served *served) {
    enum { FLUSHES = 100 };
    char path[64];
    snprintf(path, sizeof path, "%s/flushed", served->folder);
    const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    double samples[FLUSHES];
    for (int i = 0; i < FLUSHES; i++) {
        const uint64_t began = uv_hrtime();
        insist(write(file, path, sizeof path) > 0 && !fdatasync(file), NULL, "flushing");
        samples[i] = (double)(uv_hrtime() - began) / 1e3;
    }
    close(file);
    return median(samples, FLUSHES);
}

void bench_calls(void) {
    static const Calls rows[] = {
        {"`get`, one at a time", "get", "[\"r0.Pressure\"]", 1000, 1},
        {"`get`, pipelined", "get", "[\"r0.Pressure\"]", 1, 50000},
        {"A durable command, one at a time", "inject", "[\"cell/1/1/1\", {\"moles\": {\"oxygen\": 1}}]", 100, 1},
        {"A durable command, pipelined", "inject", "[\"cell/1/1/1\", {\"moles\": {\"oxygen\": 1}}]", 1, 20000},
    };
    double us[2][COUNT_OF(rows)], ctl_ms[2], disk_us = 0;
    for (int large = 0; large < 2; large++) {
        Served served;
        Caller observer;
        served_create(&served, WORLD_ROOMS, large ? MILLION : 1000);
        served_start(&served);
        served_call(&served, "resume", "[]");
        caller_join(&served, &observer, &(AtmosSubscription){0});
        for (size_t i = 0; i < COUNT_OF(rows); i++) us[large][i] = call_us(&served, &rows[i]);
        if (!large) disk_us = flush_us(&served);
        // The CPU time of the whole process, and of the shell that starts it.
        double samples[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) samples[i] = served_run(&served, "atmosctl --state state get r0.Pressure");
        ctl_ms[large] = 1e3 * median(samples, SAMPLES);
        caller_leave(&observer);
        served_kill(&served);
        served_destroy(&served);
    }
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char what[128];
        snprintf(what, sizeof what, "%s, with 1,000,000 cells ticking and an observer", rows[i].what);
        report((Result){what, "µs", us[1][i], "1,000 cells", us[0][i], 0});
    }
    report((Result){"A durable command, one at a time, with 1,000 cells", "µs", us[0][2], "fdatasync", disk_us, 0});
    report((Result){"`atmosctl get`, with 1,000,000 cells", "ms", ctl_ms[1], "1,000 cells", ctl_ms[0], 0});
}

// The longest stretch of the server's CPU time in which it answers no `get`, which is asked over and over while
// observers join a paused world of one 1,000,000-cell room.
static double longest_turn_ms(Served *served, int count) {
    static Caller observers[200];
    for (int32_t i = 0; i < count; i++) {
        const AtmosCoord from = {i % 10 * 4, i / 10 % 10 * 4, i / 100 * 4};
        const AtmosSubscription part = {
            .cells = true, .has_region = true, from, {from.x + 59, from.y + 59, from.z + 19}};
        caller_join(served, &observers[i], count > 1 ? &part : &all_cells);
    }
    Prober prober = {.child = &served->child, .path = "world.Tick", .in_cpu_time = true};
    prober_start(&prober);
    for (int i = 0; i < count; i++) caller_await_tick(served, &observers[i], 0);
    const double longest = prober_stop(&prober, 1);
    for (int i = 0; i < count; i++) caller_leave(&observers[i]);
    return longest;
}

// The same measure while the server ticks at 2 Hz with an observer of every cell, for each of a few ticks.
static void report_watched_turn(const char *what, WorldShape shape, int size) {
    Served served;
    Caller observer;
    served_create(&served, shape, size);
    served_start(&served);
    step(&served, WARM_TICKS);
    served_call(&served, "save", "[]");
    caller_join(&served, &observer, &all_cells);
    caller_await_tick(&served, &observer, 0);
    served_call(&served, "resume", "[]");
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        Prober prober = {.child = &served.child, .path = "world.Tick", .in_cpu_time = true};
        prober_start(&prober);
        caller_await_tick(&served, &observer, observer.frame_tick + 1);
        samples[i] = prober_stop(&prober, 1);
    }
    report((Result){what, "ms", median(samples, SAMPLES), .most = 0});
    caller_leave(&observer);
    served_kill(&served);
    served_destroy(&served);
}

void bench_waits(void) {
    Served served;
    served_create(&served, WORLD_HALL, 100);
    double first[LONG_SAMPLES], regions[LONG_SAMPLES];
    for (int i = 0; i < LONG_SAMPLES; i++) {
        served_start(&served);
        step(&served, 1);
        first[i] = longest_turn_ms(&served, 1);
        regions[i] = longest_turn_ms(&served, 200);
        served_kill(&served);
    }
    served_destroy(&served);
    report((Result){"The longest wait of a `get`, as an observer joins a room of 1,000,000 cells", "ms",
                    median(first, LONG_SAMPLES), .most = 10});
    report((Result){"The same as 200 join, each for its own 72,000 cells", "ms", median(regions, LONG_SAMPLES),
                    .most = 10});
    report_watched_turn("The same in a tick of 1,000,000 cells with an observer of them all", WORLD_ROOMS, MILLION);
    report_watched_turn("The same with 85,000 things", WORLD_THINGS, 85000);
}
