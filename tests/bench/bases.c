// Bases from the game. No save comes with the source, so these rows need $ATMOS_SAVES.
#include "server/worldfile/world_file.h"
#include "tests/bench/bench.h"
#include "tests/bench/served.h"
#include "tests/bench/stations.h"

#include <stdio.h>
#include <string.h>

enum { TICKS = 24000, RUNS = 3, MOST_YARDSTICK_CELLS = 500, MOST_FORECAST_MS = 250 };

// The targets were set for this one. The others show whether they carry over.
static bool has_targets(const char *name) { return strcmp(name, "vulcan-102.xml.gz") == 0; }

static double tick_ns(const char *path) {
    WorldFile file;
    Error error;
    insist(world_file_load(&(WorldSource){.path = path}, &file, &error), &error, "loading a save");
    const double seconds = time_ticks(file.world, TICKS);
    world_file_free(&file);
    return 1e9 * seconds;
}

static void measure(const char *save, const char *name) {
    Served served;
    served_create(&served, WORLD_DEMO, 0);
    served_unpack_save(&served, save);
    char path[64], what[256];
    snprintf(path, sizeof path, "%s/save.xml", served.folder);
    double ticks[RUNS], cells[RUNS], forecasts[RUNS];
    for (int i = 0; i < RUNS; i++) {
        ticks[i] = tick_ns(path);
        cells[i] = yardstick_ns(10, 32, 40);
        // A status of 1 says that it foresees trouble.
        forecasts[i] = 1e3 * served_run(&served, "sh -c 'atmosd forecast save.xml --for 1h 2>&1; test $? -le 1'");
    }
    served_destroy(&served);
    snprintf(what, sizeof what, "Tick, %s, over 24,000 ticks", name);
    report((Result){what, "ns", median(ticks, RUNS), "yardstick's cell", median(cells, RUNS),
                    has_targets(name) ? MOST_YARDSTICK_CELLS : 0});
    snprintf(what, sizeof what, "A one-hour forecast of %s, with its import", name);
    report((Result){what, "ms", median(forecasts, RUNS), .most = has_targets(name) ? MOST_FORECAST_MS : 0});
}

void bench_bases(void) {
    for_each_save("", measure);
    for_each_save("pairs/", measure);
}
