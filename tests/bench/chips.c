// Chips that never yield, and so run their 128 lines in every tick. Each figure is from whole ticks, in process.
#include "common/devices/catalogue.h"
#include "common/ic10/chip.h"
#include "common/things/spawn.h"
#include "tests/bench/bench.h"
#include "tests/bench/stations.h"
#include "tests/support/building.h"

enum { OPERATIONS_PER_LOOP = 6 };

// The first sensor and light are on every housing's d0 and d1.
static World *chip_station(const char *source, int chips, int sensors_and_lights) {
    World *world = station_begin((StationPlan){{3, 3, 3}, 1, .species = 4});
    station_finish(world);
    Error error;
    for (int i = 0; i < 2 * sensors_and_lights; i++) {
        ThingSpec device = thing_spec_default(i % 2 ? THING_LIGHT : THING_GAS_SENSOR);
        device.name = i == 0 ? "sensor" : i == 1 ? "light" : NULL;
        insist(building_add(world, &device, NULL, &error), &error, "adding a device");
    }
    ThingSpec housing = thing_spec_default(THING_IC_HOUSING);
    spec_add_key(&housing, "source", value_of_text(source));
    spec_add_key(&housing, "pins", value_of_pins((const char *[]){"sensor", "light"}, 2));
    for (int i = 0; i < chips; i++) insist(building_add(world, &housing, NULL, &error), &error, "adding a chip");
    return world;
}

// Every script here counts its loops in r0.
static double loops_run(const World *world) {
    double loops = 0;
    FOR_EACH_LISTED (housing, &world->things, &world->things.with_chips_step) {
        insist(!housing->error, NULL, "running a script");
        loops += chip_of(housing)->registers[0];
    }
    return loops;
}

static double loops_a_second(World *world, int ticks) {
    const double before = loops_run(world), seconds = ticks * time_ticks(world, ticks);
    return (loops_run(world) - before) / seconds;
}

// Both sides are credited with five sums and one branch for each loop, though a chip also spends a line on its label.
// Lua has its fastest form: locals, and a numeric `for` as the branch. It times itself, which leaves out its start.
static void arithmetic(void) {
    static const char script[] = "loop:\nadd r0 r0 1\nmul r1 r0 0.5\nsub r2 r1 r0\ndiv r3 r2 3\nadd r4 r4 r3\n"
                                 "blt r0 1000000000 loop";
    static const char lua[] =
        "local loops, r0, r1, r2, r3, r4 = 20000000, 0.0, 0.0, 0.0, 0.0, 0.0 "
        "local start = os.clock() "
        "for _ = 1, loops do r0 = r0 + 1.0 r1 = r0 * 0.5 r2 = r1 - r0 r3 = r2 / 3.0 r4 = r4 + r3 end "
        "print(loops / (os.clock() - start))";
    const bool has_lua = is_installed("lua5.4");
    World *world = chip_station(script, 10000, 1);
    double ours[SAMPLES], theirs[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        ours[i] = 1e-6 * OPERATIONS_PER_LOOP * loops_a_second(world, 100);
        theirs[i] =
            has_lua ? 1e-6 * OPERATIONS_PER_LOOP * number_printed_by((const char *[]){"lua5.4", "-e", lua, NULL}) : 0;
    }
    world_destroy(world);
    report_rate((Result){"10,000 chips on an arithmetic loop", "million operations a second", median(ours, SAMPLES),
                         has_lua ? "lua5.4" : NULL, median(theirs, SAMPLES), has_lua});
}

static void tight_loop(const char *what, const char *script, int chips, int sensors_and_lights) {
    World *world = chip_station(script, chips, sensors_and_lights);
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) samples[i] = 1e3 * time_ticks(world, 2);
    insist(loops_run(world) > chips, NULL, "looping");
    world_destroy(world);
    report((Result){what, "ms", median(samples, SAMPLES), .most = 0});
}

void bench_chips(void) {
    arithmetic();
    tight_loop("Tick, 10,000 chips that read a sensor and write a light, 25 times each",
               "add r0 r0 1\nl r1 d0 Pressure\nslt r1 r1 50\ns d1 On r1\nj 0", 10000, 1);
    tight_loop("Tick, 2,000 chips that read 1,000 sensors and write 1,000 lights by batch, 25 times each",
               "add r0 r0 1\nlb r1 HASH(\"StructureGasSensor\") Pressure Average\nslt r1 r1 50\n"
               "sb HASH(\"StructureWallLight\") On r1\nj 0",
               2000, 1000);
}
