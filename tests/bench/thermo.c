// Heaters, boiling and fire, in process.
#include "common/commands/target_commands.h"
#include "common/devices/catalogue.h"
#include "common/tick/tick.h"
#include "tests/bench/bench.h"
#include "tests/bench/stations.h"
#include "tests/support/building.h"

#include <stdio.h>

static const Coord ten_cubed = {10, 10, 10};

static double awake_tick_us(uint32_t rooms) {
    World *world = station_begin((StationPlan){ten_cubed, rooms, .species = 3, .stirred = true});
    station_finish(world);
    const double us = 1e6 * time_ticks(world, 10);
    world_destroy(world);
    return us;
}

static void heaters(void) {
    enum { ROOMS = 1000, TICKS = 256 }; // whole periods of waiting
    const StationPlan plan = {ten_cubed, ROOMS, .species = 3};
    World *world = station_begin(plan);
    ThingSpec spec = thing_spec_default(THING_WALL_HEATER);
    spec.logic = &(FieldValue){FIELD_On, 1};
    spec.logic_count = 1;
    for (uint32_t i = 0; i < ROOMS; i++) {
        Error error;
        spec.at = station_room_corner(plan, i);
        insist(building_add(world, &spec, NULL, &error), &error, "adding a heater");
    }
    station_finish(world);
    game_tick(world);
    double ours[SAMPLES], awake[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        ours[i] = 1e6 * time_ticks(world, TICKS);
        awake[i] = awake_tick_us(ROOMS);
    }
    insist(world->books.last_tick_flows.count >= ROOMS, NULL, "keeping every heater at work");
    world_destroy(world);
    report((Result){"Tick, 1,000,000 cells with a heater in each of 1,000 rooms", "µs", median(ours, SAMPLES),
                    "all awake", median(awake, SAMPLES), 0.05});
}

static World *boilers(uint32_t count) {
    World *world = station_begin((StationPlan){0});
    const GasSpec water = {.kind = GAS_BY_MOLES, .temperature_k = 400, .amounts = {[SPECIES_WATER] = 1000}};
    for (uint32_t i = 0; i < count; i++) {
        char name[16];
        Error error;
        snprintf(name, sizeof name, "p%u", i);
        insist(build_pipe_network(builder_of(world), name, 1000, &water, &error), &error, "adding a network");
    }
    station_finish(world);
    time_ticks(world, 2);
    return world;
}

static double boiling_ns(void) {
    enum { NETWORKS = 100000 };
    World *world = boilers(NETWORKS);
    const double ns = 1e9 * time_ticks(world, 20) / NETWORKS;
    insist(world->books.last_tick_flows.count == NETWORKS, NULL, "keeping every network boiling");
    world_destroy(world);
    return ns;
}

static double burning_ns(void) {
    World *world = station_begin((StationPlan){ten_cubed, 32, .species = 4, .stirred = true});
    station_finish(world);
    for (uint32_t room = 0; room < world->rooms.count; room++) {
        Error error;
        insist(target_spark(world, (Target){.kind = TARGET_ROOM, .index = room}, &error), &error, "sparking");
    }
    const double ns = 1e9 * time_ticks(world, 30) / world->cell_count;
    for (uint32_t room = 0; room < world->rooms.count; room++)
        insist(world->zones.sealed.items[room].traits & ATMOSPHERE_BURNING, NULL, "keeping every room burning");
    world_destroy(world);
    return ns;
}

static void beside_yardstick(const char *what, double (*measure)(void)) {
    double ours[SAMPLES], theirs[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        ours[i] = measure();
        theirs[i] = yardstick_ns(10, 32, 100);
    }
    report((Result){what, "ns each", median(ours, SAMPLES), "yardstick's cell", median(theirs, SAMPLES), 5});
}

static void boiled(void) {
    World *world = boilers(100000);
    while (world->unclean_pipes.count) game_tick(world);
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) samples[i] = 1e9 * time_ticks(world, 1000);
    world_destroy(world);
    report((Result){"Tick, 100,000 networks of water and steam at rest", "ns", median(samples, SAMPLES), .most = 0});
}

void bench_thermo(void) {
    heaters();
    beside_yardstick("Tick, 100,000 networks of boiling water", boiling_ns);
    boiled();
    beside_yardstick("Tick, a fire across 32,000 cells", burning_ns);
}
