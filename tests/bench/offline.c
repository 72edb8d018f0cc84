// The real program on files, with no sockets. Each figure is the CPU time of a whole process.
#include "tests/bench/bench.h"
#include "tests/bench/served.h"

enum { RUNS = 3 };

static void time_command(const char *what, WorldShape shape, int size, const char *command) {
    Served served;
    served_create(&served, shape, size);
    double seconds[RUNS];
    for (int i = 0; i < RUNS; i++) seconds[i] = served_run(&served, command);
    served_destroy(&served);
    report((Result){what, "s", median(seconds, RUNS), .most = 0});
}

void bench_offline(void) {
    static const char check[] = "atmosd check world.yaml";
    time_command("Loading 1,000,000 cells in 1,000 rooms", WORLD_ROOMS, 1000000, check);
    time_command("Loading 100,000 cells that each have an entry", WORLD_CELLS, 100000, check);
    time_command("Loading 85,000 things", WORLD_THINGS, 85000, check);
    time_command("A day of game time, 172,800 ticks, of the demo", WORLD_DEMO, 0,
                 "atmosd run world.yaml --ticks 172800 2>/dev/null");
}
