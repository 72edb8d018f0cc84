// ThingAtmosphereTick with the networks' clean-up, and `why`, in process.
#include "common/devices/catalogue.h"
#include "common/questions/routes.h"
#include "common/questions/why.h"
#include "common/things/spawn.h"
#include "common/tick/tick.h"
#include "tests/bench/bench.h"
#include "tests/bench/stations.h"
#include "tests/support/building.h"

#include <stdio.h>

enum { THINGS = 32000, THINGS_PER_NETWORK = 4, TICKS = 40 };

static const StationPlan stirred_rooms = {{10, 10, 10}, THINGS / 1000, .species = 4, .stirred = true};

typedef struct {
    ThingKind kind;
    double first_kpa; // of the network that it draws from
    FieldValue logic[2];
    bool is_insulated;
} Installation;

static void add_network(World *world, char name[16], int port, uint32_t number, double kpa) {
    Error error;
    GasSpec gas = gas_spec_air();
    gas.pressure_kpa = kpa;
    snprintf(name, 16, "p%d-%u", port, number);
    insist(build_pipe_network(builder_of(world), name, 1000, &gas, &error), &error, "adding a network");
}

// One thing in each cell, and at each of its ports a network that four of them share.
static World *fitted_station(StationPlan plan, const Installation *installation) {
    World *world = station_begin(plan);
    ThingSpec spec = thing_spec_default(installation->kind);
    if (spec.type->traits & TRAIT(FILTER)) spec_add_key(&spec, "filters", value_of_species(1U << SPECIES_OXYGEN));
    spec.fitting.has_own_thermal = installation->is_insulated; // with factors of 0
    spec.logic = installation->logic;
    while (spec.logic_count < COUNT_OF(installation->logic) && spec.logic[spec.logic_count].field) spec.logic_count++;
    char names[PIPE_PORT_COUNT][16];
    for (uint32_t i = 0, per_room = world->rooms.items[0].count; i < THINGS; i++) {
        for (int port = 0; i % THINGS_PER_NETWORK == 0 && port < PIPE_PORT_COUNT; port++) {
            if (!(type_has_port(thing_types[spec.kind], (Port)port))) continue;
            add_network(world, names[port], port, i, port <= PORT_INPUT ? installation->first_kpa : 0);
            spec.pipes[port] = names[port];
        }
        Error error;
        spec.at = place_coord(&world->grid, world->rooms.items[i / per_room].places[i % per_room]);
        insist(building_add(world, &spec, NULL, &error), &error, "adding a thing");
    }
    station_finish(world);
    game_tick(world);
    return world;
}

static void clock_things(void *seconds, TickPhase phase) {
    if (phase == PHASE_THERMO) *(double *)seconds -= cpu_seconds();
    if (phase == PHASE_THINGS + 1) *(double *)seconds += cpu_seconds();
}

// The things' phase of the tick, in a new world whose gas keeps every one of them at work.
static double working_ns(const Installation *installation) {
    World *world = fitted_station(stirred_rooms, installation);
    double seconds = 0;
    world->on_phase = clock_things;
    world->on_phase_context = &seconds;
    time_ticks(world, TICKS);
    insist(world->books.last_tick_flows.count >= THINGS, NULL, "keeping every thing moving gas");
    world_destroy(world);
    return 1e9 * seconds / TICKS / THINGS;
}

static const Installation passive_vents = {.kind = THING_PASSIVE_VENT};

void bench_vents(void) {
    double ours[SAMPLES], theirs[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        ours[i] = working_ns(&passive_vents);
        theirs[i] = yardstick_ns(10, stirred_rooms.rooms, TICKS);
    }
    report((Result){"32,000 passive vents, all moving gas, with their networks' clean-up", "ns a vent",
                    median(ours, SAMPLES), "yardstick's cell", median(theirs, SAMPLES), 1});
}

static void at_work(const char *what, Installation installation) {
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) samples[i] = working_ns(&installation);
    report((Result){what, "ns each", median(samples, SAMPLES), .most = 0});
}

// The whole tick, once the rooms, of two cells each, have settled.
static void at_rest(const char *what, Installation installation) {
    World *world = fitted_station((StationPlan){{2, 1, 1}, THINGS / 2, .species = 4}, &installation);
    do game_tick(world);
    while (world->zones.awake.count || world->unclean_pipes.count);
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) samples[i] = 1e6 * time_ticks(world, 1000);
    world_destroy(world);
    report((Result){what, "µs", median(samples, SAMPLES), .most = 0});
}

void bench_devices(void) {
    const FieldValue on = {FIELD_On, 1};
    at_work(
        "32,000 active vents, filling their rooms",
        (Installation){.kind = THING_ACTIVE_VENT, .first_kpa = 50000, .logic = {on, {FIELD_PressureExternal, 10000}}});
    at_work("32,000 volume pumps",
            (Installation){.kind = THING_VOLUME_PUMP, .first_kpa = 1000, .logic = {on, {FIELD_Setting, 1}}});
    at_work("32,000 filtration units", (Installation){.kind = THING_FILTRATION, .first_kpa = 50000, .logic = {on}});
    at_rest("Tick, 32,000 passive vents at rest", passive_vents);
    // Bare tanks take days of game time to come level with their rooms.
    at_rest("Tick, 32,000 insulated tanks at rest",
            (Installation){.kind = THING_TANK, .first_kpa = 1000, .is_insulated = true});
}

// Each sample follows a tick, so that nothing is left over from the one before.
static void time_why(const char *what, World *world, uint32_t least_routes) {
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        Arena arena = {0};
        Error error;
        Why why;
        game_tick(world);
        const double start = cpu_seconds();
        insist(world_why(world, "r0", &arena, &why, &error), &error, "why");
        samples[i] = 1e3 * (cpu_seconds() - start);
        insist(why.route_count >= least_routes, NULL, "finding the routes");
        arena_free(&arena);
    }
    world_destroy(world);
    report((Result){what, "ms", median(samples, SAMPLES), .most = 0});
}

void bench_why(void) {
    const StationPlan hall = {{40, 20, 40}, 1, .species = 4, .stirred = true};
    time_why("why, of a room with 32,000 vents that move gas", fitted_station(hall, &passive_vents), MAX_ROUTES);
    World *world = station_begin((StationPlan){{100, 100, 100}, 1, .species = 4});
    station_finish(world);
    time_why("why, of a sealed hall of 1,000,000 cells", world, 0);
}
