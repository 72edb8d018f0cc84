// The tick, in process.
#include "common/commands/target_commands.h"
#include "common/devices/catalogue.h"
#include "common/things/spawn.h"
#include "common/things/target.h"
#include "common/tick/tick.h"
#include "tests/bench/bench.h"
#include "tests/bench/stations.h"
#include "tests/support/building.h"

static const Coord ten_cubed = {10, 10, 10};

static double awake_cell_ns(StationPlan plan, int ticks) {
    World *world = station_begin(plan);
    station_finish(world);
    const double ns = 1e9 * time_ticks(world, ticks) / world->cell_count;
    insist(world->zones.awake.count == plan.rooms, NULL, "keeping every room awake");
    world_destroy(world);
    return ns;
}

static void beside_yardstick(const char *what, int side, uint32_t rooms, int ticks, double most) {
    double ours[SAMPLES], theirs[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        ours[i] = awake_cell_ns((StationPlan){{side, side, side}, rooms, .species = 4, .stirred = true}, ticks);
        theirs[i] = yardstick_ns(side, rooms, ticks);
    }
    report((Result){what, "ns a cell", median(ours, SAMPLES), "yardstick", median(theirs, SAMPLES), most});
}

void bench_tick(void) {
    beside_yardstick("Tick, 32,000 cells awake", 10, 32, 100, 0.5);
    beside_yardstick("Tick, 1,000,000 cells awake", 10, 1000, 10, 0.5);
}

static void alone(const char *what, StationPlan plan, int ticks) {
    double ours[SAMPLES];
    plan.stirred = true;
    for (int i = 0; i < SAMPLES; i++) ours[i] = awake_cell_ns(plan, ticks);
    report((Result){what, "ns a cell", median(ours, SAMPLES), .most = 0});
}

static void inject(World *world, const char *target_text, Species species, double moles) {
    GasSpec gas = {.kind = GAS_BY_MOLES, .temperature_k = ROOM_TEMPERATURE_K};
    gas.amounts[species] = moles;
    Target target;
    Error error;
    insist(target_find(world, target_text, &target, &error) && target_inject(world, target, &gas, &error), &error,
           "injecting");
}

static void plume(const char *what, const char *planet, double moles) {
    double ours[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        World *world = station_begin((StationPlan){.planet = planet});
        station_finish(world);
        inject(world, "cell/0/100/0", SPECIES_CARBON_DIOXIDE, moles);
        double seconds = 0, turns = 0;
        for (int tick = 0; tick < 100; tick++) {
            turns += world->cell_count;
            seconds += time_ticks(world, 1);
        }
        ours[i] = 1e9 * seconds / turns;
        world_destroy(world);
    }
    report((Result){what, "ns a cell", median(ours, SAMPLES), .most = 0});
}

void bench_shapes(void) {
    beside_yardstick("Tick, one hall of 1,000,000 cells", 100, 1, 8, 0);
    beside_yardstick("Tick, 1,000 rooms of 27 cells", 3, 1000, 15, 0);
    alone("Tick, 16,000 rooms of 2 cells, first tick", (StationPlan){{2, 1, 1}, 16000, .species = 4}, 1);
    alone("Tick, flat rooms with rock in half of their cells",
          (StationPlan){{8, 1, 8}, 500, .species = 4, .rocky = true}, 50);
    alone("Tick, all 13 gases", (StationPlan){ten_cubed, 32, .species = GAS_COUNT}, 30);
    alone("Tick, all 28 species, the liquids flowing", (StationPlan){ten_cubed, 8, .species = SPECIES_COUNT}, 10);
    plume("Tick, a plume of 100,000 mol on Mars", "mars", 1e5);
    plume("Tick, a plume of 10,000,000 mol on the Moon", "moon", 1e7);
}

// A room of 3 x 2 x 3 cells beside the station, kept awake by an injection every ten ticks.
static double active_room_ns(uint32_t resting_rooms) {
    enum { TICKS = 20000 };
    World *world = station_begin((StationPlan){ten_cubed, resting_rooms, .species = 4});
    Error error;
    const RoomSpec room = {
        .name = "active", .from = {-3, 0, 0}, .to = {-1, 1, 2}, .walls = true, .gas = gas_spec_air()};
    insist(build_room(builder_of(world), &room, &error), &error, "adding a room");
    station_finish(world);
    game_tick(world);
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        const double start = cpu_seconds();
        for (int tick = 0; tick < TICKS; tick++) {
            if (tick % 10 == 0) inject(world, "cell/-1/0/0", SPECIES_OXYGEN, 1);
            game_tick(world);
        }
        samples[i] = 1e9 * (cpu_seconds() - start) / TICKS;
    }
    insist(world->zones.awake.count == 1, NULL, "keeping one room awake");
    world_destroy(world);
    return median(samples, SAMPLES);
}

void bench_rest(void) {
    report((Result){"Tick, 1,000,000 cells at rest and one room of 18 active", "ns", active_room_ns(1000),
                    "that room alone", active_room_ns(0), 2});
}

// The command and the tick that follows it, between two rooms of 125 cells. Between samples the face is shut
// again and the rooms are left to fall asleep.
static double edit_us(uint32_t rooms, bool door) {
    enum { EDITS = 21 };
    World *world = station_begin((StationPlan){{5, 5, 5}, rooms, .species = 4});
    ThingSpec spec = thing_spec_default(door ? THING_DOOR : THING_WALL);
    spec.at = (Coord){4, 0, 0};
    Error error;
    insist(building_add(world, &spec, NULL, &error), &error, "building");
    station_finish(world);
    double samples[EDITS];
    for (int i = 0; i < EDITS; i++) {
        do game_tick(world);
        while (world->zones.awake.count);
        inject(world, "r0", SPECIES_OXYGEN, 10);
        Target face;
        const double start = cpu_seconds();
        insist(target_find(world, "face/4/0/0/+x", &face, &error) &&
                   (door ? target_set(world, face, FIELD_Open, 1, &error) : target_remove(world, face, &error)),
               &error, "opening");
        game_tick(world);
        samples[i] = 1e6 * (cpu_seconds() - start);
        insist(door ? target_set(world, face, FIELD_Open, 0, &error) : building_add(world, &spec, NULL, &error), &error,
               "shutting");
    }
    world_destroy(world);
    return median(samples, EDITS);
}

void bench_edits(void) {
    report((Result){"Opening a door among 1,000,000 cells, with its tick", "µs", edit_us(8000, true), "among 1,000",
                    edit_us(8, true), 2});
    report((Result){"Removing a wall among 1,000,000 cells, with its tick", "µs", edit_us(8000, false), "among 1,000",
                    edit_us(8, false), 2});
}
