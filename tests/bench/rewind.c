// Rewinding through a real server, from the request to its reply.
#include "tests/bench/bench.h"
#include "tests/bench/served.h"

#include <stdio.h>

enum { TEN_MINUTES = 1200, DAY = 144 * TEN_MINUTES, ROUNDS = 9 };

static void step(Served *served, int ticks) {
    char arguments[32];
    snprintf(arguments, sizeof arguments, "[%d]", ticks);
    served_call(served, "step", arguments);
}

static void time_rewinds(Served *served, const char *name, const char *age) {
    double samples[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        step(served, 3 * TEN_MINUTES + 137 * i); // so that the target falls at any distance from a checkpoint
        const uint64_t start_ns = uv_hrtime();
        served_call(served, "rewind", "[\"10min\"]");
        samples[i] = (double)(uv_hrtime() - start_ns) / 1e6;
    }
    char what[256];
    snprintf(what, sizeof what, "rewinding %s by ten minutes, after %s", name, age);
    report((Result){.what = what, .unit = "ms", .figure = median(samples, ROUNDS), .most = 100});
}

// `save` is NULL for the demo.
static void measure(const char *save, const char *name) {
    Served served;
    served_create(&served, WORLD_DEMO, 0);
    if (save) {
        served_unpack_save(&served, save);
        served_run(&served, "rm world.yaml");
        served_run(&served, "atmosd import save.xml -o world.yaml 2>&1");
    }
    served_start(&served);
    time_rewinds(&served, name, "half an hour");
    step(&served, DAY);
    time_rewinds(&served, name, "a day");
    served_kill(&served);
    served_destroy(&served);
}

void bench_rewind(void) {
    measure(NULL, "the demo");
    for_each_save("", measure);
}
