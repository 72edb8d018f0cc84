// The tick, in process.
#include "common/commands/target_commands.h"
#include "common/devices/catalogue.h"
#include "common/things/spawn.h"
#include "common/things/target.h"
#include "common/tick/tick.h"
#include "server/threads/thread_pool.h"
#include "tests/bench/bench.h"
#include "tests/bench/stations.h"
#include "tests/support/building.h"

#include <stdio.h>

static const Coord ten_cubed = {10, 10, 10};

// In CPU time on one thread, and in wall time on more.
static double awake_cell_ns(StationPlan plan, int ticks, unsigned threads) {
    World *world = station_begin(plan);
    station_finish(world);
    thread_pool_set_size(threads);
    world->workers = thread_pool();
    const double start = wall_seconds();
    const double cpu_s = time_ticks(world, ticks), wall_s = (wall_seconds() - start) / ticks;
    const double ns = 1e9 * (threads == 1 ? cpu_s : wall_s) / world->cell_count;
    insist(world->zones.awake.count == plan.rooms, NULL, "keeping every room awake");
    world_destroy(world);
    return ns;
}

typedef struct {
    const char *what;
    int side;
    uint32_t rooms;
    int ticks;
    double least_speeds[2]; // the targets on one thread and on two, as multiples of the yardstick's speed; 0 for none
} Race;

static void beside_yardstick(Race race) {
    const StationPlan plan = {{race.side, race.side, race.side}, race.rooms, .species = 4, .stirred = true};
    double ours[2][SAMPLES], theirs[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        for (unsigned threads = 1; threads <= 2; threads++)
            ours[threads - 1][i] = awake_cell_ns(plan, race.ticks, threads);
        theirs[i] = yardstick_ns(race.side, race.rooms, race.ticks);
    }
    for (int row = 0; row < 2; row++) {
        char what[96];
        snprintf(what, sizeof what, "%s, on %s", race.what, row ? "two threads, in wall time" : "one thread");
        report_speed((Result){what, "ns a cell", median(ours[row], SAMPLES), "yardstick", median(theirs, SAMPLES),
                              race.least_speeds[row]});
    }
}

void bench_tick(void) {
    beside_yardstick((Race){"Tick, 32,000 cells awake", 10, 32, 100, {2.7, 5}});
    beside_yardstick((Race){"Tick, 1,000,000 cells awake", 10, 1000, 10, {2.7, 5}});
}

void bench_hall(void) { beside_yardstick((Race){"Tick, one hall of 1,000,000 cells", 100, 1, 8, {0, 3.5}}); }

static void alone(const char *what, StationPlan plan, int ticks) {
    double ours[SAMPLES];
    plan.stirred = true;
    for (int i = 0; i < SAMPLES; i++) ours[i] = awake_cell_ns(plan, ticks, 1);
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
    beside_yardstick((Race){"Tick, 1,000 rooms of 27 cells", 3, 1000, 15, {0}});
    alone("Tick, 16,000 rooms of 2 cells, first tick", (StationPlan){{2, 1, 1}, 16000, .species = 4}, 1);
    alone("Tick, flat rooms with rock in half of their cells",
          (StationPlan){{8, 1, 8}, 500, .species = 4, .rocky = true}, 50);
    alone("Tick, all 13 gases, with every rule off",
          (StationPlan){ten_cubed, 32, .species = GAS_COUNT, .only_mixes = true}, 30);
    alone("Tick, all 13 gases, condensing and straining the walls", (StationPlan){ten_cubed, 32, .species = GAS_COUNT},
          30);
    alone("Tick, all 28 species, the liquids flowing", (StationPlan){ten_cubed, 8, .species = SPECIES_COUNT}, 10);
    plume("Tick, a plume of 100,000 mol on Mars", "mars", 1e5);
    plume("Tick, a plume of 10,000,000 mol on the Moon", "moon", 1e7);
}

// A room of 3 x 2 x 3 cells beside the station, kept awake by an injection every ten ticks.
// In all that is too little to burst its walls.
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
            if (tick % 10 == 0) inject(world, "cell/-1/0/0", SPECIES_OXYGEN, 0.1);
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

typedef struct {
    double geometry_ended, tick_ended;
} Stopwatch;

static void note_phase(void *context, TickPhase phase) {
    Stopwatch *stopwatch = context;
    if (phase == PHASE_MIXING) stopwatch->geometry_ended = wall_seconds();
    if (phase == PHASE_COUNT) stopwatch->tick_ended = wall_seconds();
}

typedef struct {
    double opening_us, shutting_us; // the command, and the next tick up to its mixing: all the work on zones
    double whole_opening_us;        // the command and all of that tick, in which every cell of the hall takes its turn
    double awake_tick_us;           // the tick after that
} DoorTimes;

static Stopwatch time_door(World *world, bool open) {
    Stopwatch stopwatch = {0};
    world->on_phase = note_phase;
    world->on_phase_context = &stopwatch;
    Target door;
    Error error;
    const double start = wall_seconds();
    insist(target_find(world, "door", &door, &error) && target_set(world, door, FIELD_Open, open, &error), &error,
           "moving a door");
    game_tick(world);
    world->on_phase = NULL;
    return (Stopwatch){1e6 * (stopwatch.geometry_ended - start), 1e6 * (stopwatch.tick_ended - start)};
}

// A room of 125 cells opens into a cubic hall, and gas flows. In wall time, which is quicker to read than CPU time.
static DoorTimes door_beside_hall(int32_t side) {
    enum { EDITS = 11 };
    World *world = station_begin((StationPlan){{side, side, side}, 1, .species = 4});
    const RoomSpec room = {.name = "room", .from = {-5, 0, 0}, .to = {-1, 4, 4}, .walls = true, .gas = gas_spec_air()};
    ThingSpec door = thing_spec_default(THING_DOOR);
    door.name = "door";
    door.at = (Coord){-1, 0, 0};
    Error error;
    insist(build_room(builder_of(world), &room, &error) && building_add(world, &door, NULL, &error), &error,
           "building");
    station_finish(world);
    game_tick(world);
    double opening[EDITS], whole[EDITS], awake[EDITS], shutting[EDITS];
    for (int i = 0; i < EDITS; i++) {
        inject(world, "room", SPECIES_OXYGEN, 10);
        const Stopwatch opened = time_door(world, true);
        opening[i] = opened.geometry_ended;
        whole[i] = opened.tick_ended;
        insist(world->zones.sealed.count - world->zones.unused.count == 1, NULL, "joining the room to the hall");
        awake[i] = time_door(world, true).tick_ended;
        shutting[i] = time_door(world, false).geometry_ended;
    }
    world_destroy(world);
    return (DoorTimes){median(opening, EDITS), median(shutting, EDITS), median(whole, EDITS), median(awake, EDITS)};
}

void bench_hall_door(void) {
    const DoorTimes large = door_beside_hall(100), small = door_beside_hall(10);
    report((Result){"Opening a door beside a hall of 1,000,000 cells, up to the mixing", "µs", large.opening_us,
                    "beside one of 1,000", small.opening_us, 2});
    report((Result){"Shutting that door, up to the mixing", "µs", large.shutting_us, "beside one of 1,000",
                    small.shutting_us, 0});
    report((Result){"Opening that door, with all of its tick", "µs", large.whole_opening_us, "the next tick",
                    large.awake_tick_us, 0});
}
