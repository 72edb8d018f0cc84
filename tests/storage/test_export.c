// An export must go on as its world does. ATMOS_STATIONS sets how many seeded stations are tried.
#include "common/build/create.h"
#include "common/questions/inspect.h"
#include "common/state/hash.h"
#include "server/storage/simulation.h"
#include "server/worldfile/export.h"
#include "server/worldfile/world_file.h"
#include "tests/storage/stored.h"
#include "tests/support/station.h"

#include <math.h>

enum { USUAL_STATIONS = 8, TRACKED_TICKS = 200 };
#define TOLERANCE 1e-6

static bool is_close(double first, double second) {
    return first == second || (isnan(first) && isnan(second)) ||
           fabs(first - second) <= TOLERANCE * fmax(fabs(first), fabs(second)) + 1e-12;
}

static void compare_gases(const World *world, AtmosphereId id, const World *copy, AtmosphereId copied,
                          const char *where) {
    Gas wanted, found;
    ck_assert_msg(copied != NO_ID, "%s: tick %lu: an atmosphere is missing", where, world->tick);
    atmosphere_read(&world->atmospheres, id, &wanted);
    atmosphere_read(&copy->atmospheres, copied, &found);
    bool agree = is_close(wanted.energy_j, found.energy_j);
    for (int species = 0; species < SPECIES_COUNT; species++)
        agree &= is_close(wanted.moles[species], found.moles[species]);
    if (!agree)
        ck_abort_msg("%s: tick %lu: %.12g mol and %.12g J became %.12g and %.12g", where, world->tick,
                     gas_total_moles(&wanted), wanted.energy_j, gas_total_moles(&found), found.energy_j);
}

static void compare_thing(World *world, const Thing *thing, World *copy, const char *where) {
    const Thing *copied = thing_by_reference_id(&copy->things, thing->reference_id);
    if (!copied) ck_abort_msg("%s: tick %lu: a %s is missing", where, world->tick, thing->type->name);
    if (thing->atmosphere != NO_ID) compare_gases(world, thing->atmosphere, copy, copied->atmosphere, where);
    if (thing->on != copied->on || thing->powered != copied->powered || thing->error != copied->error ||
        !is_close(thing->health, copied->health))
        ck_abort_msg("%s: tick %lu: a %s differs", where, world->tick, thing->type->name);
    FOR_EACH_MEMBER (member, thing->type->members) {
        if (member->storage == STORED_BY_HOOKS || member->storage == STORED_AS_THING_REF) continue;
        if (!is_close(member_number(thing, member), member_number(copied, member)))
            ck_abort_msg("%s: tick %lu: a %s's %s differs", where, world->tick, thing->type->name, member->name);
    }
}

static void compare_worlds(World *world, World *copy, const char *where) {
    if (world->tick != copy->tick || world->cell_count != copy->cell_count || world->random.state != copy->random.state)
        ck_abort_msg("%s: tick %lu: the copy has tick %lu, %u cells for %u, or another random state", where,
                     world->tick, copy->tick, copy->cell_count, world->cell_count);
    for (uint32_t index = 0; index < world->grid.blocks.count; index++) {
        const Block *block = world->grid.blocks.items[index];
        FOR_EACH_BIT (slot, block->present) {
            const Place place = grid_find(&copy->grid, block_coord(block, slot));
            compare_gases(world, block->atmospheres[slot], copy,
                          place == NO_ID ? NO_ID : place_atmosphere(&copy->grid, place), where);
        }
    }
    for (uint32_t index = 0; index < world->pipes.count; index++)
        compare_gases(world, world->pipes.items[index].atmosphere, copy, copy->pipes.items[index].atmosphere, where);
    for (uint32_t index = 0; index < world->things.slots; index++) {
        const Thing *thing = thing_at(&world->things, index);
        if (thing->serial && thing->reference_id) compare_thing(world, thing, copy, where);
    }
}

static void assert_export_tracks(Simulation *original, const char *where) {
    Text text = {0};
    Error error;
    ck_assert_msg(export_world(original->world, &original->schedule, &text, &error), "%s: %s", where, error.message);
    WorldFile file;
    ck_assert(world_file_load(&(WorldSource){.bytes = text.items, .length = text.count}, &file, NULL));
    list_free(&text);
    schedule_apply(&file.schedule, file.world, NULL, NULL);
    for (int tick = 0; tick < TRACKED_TICKS; tick++) {
        simulation_tick(original);
        schedule_tick(&file.schedule, file.world, NULL, NULL);
        compare_worlds(original->world, file.world, where);
    }
    ck_assert_double_le(world_ledger_error(file.world), LEDGER_TOLERANCE);
    world_file_free(&file);
}

static uint64_t station_count(uint64_t usual) {
    const char *text = getenv("ATMOS_STATIONS");
    return text ? strtoull(text, NULL, 10) : usual;
}

static uint64_t first_station(void) {
    const char *text = getenv("ATMOS_SEED");
    return text ? strtoull(text, NULL, 10) : 1;
}

START_TEST(an_export_of_a_random_station_tracks_it) {
    for (uint64_t seed = first_station(); seed < first_station() + station_count(USUAL_STATIONS); seed++) {
        Simulation original = {.world = random_station(seed)};
        Random random = {seed};
        for (uint32_t ticks = random_below(&random, 60); ticks; ticks--) {
            simulation_tick(&original);
            if (random_below(&random, 2)) random_command(original.world, &random);
        }
        assert_export_tracks(&original, formatted("station %lu", seed));
        simulation_free(&original);
    }
}
END_TEST

static void assert_file_tracks(const char *path, int ticks) {
    WorldFile file;
    ck_assert(world_file_load(&(WorldSource){.path = path}, &file, NULL));
    Simulation original = {.world = file.world, .schedule = file.schedule};
    schedule_apply(&original.schedule, original.world, NULL, NULL);
    for (; ticks; ticks--) simulation_tick(&original);
    assert_export_tracks(&original, path);
    file.schedule = original.schedule;
    arena_free(&original.arguments);
    world_file_free(&file);
}

START_TEST(an_export_of_each_example_and_real_base_tracks_it) {
    glob_t paths = {0};
    glob(ATMOS_SOURCE_DIR "/deploy/worlds/*.yaml", 0, NULL, &paths);
    glob(ATMOS_SOURCE_DIR "/tests/worlds/*.yaml", GLOB_APPEND, NULL, &paths);
    if (getenv("ATMOS_SAVES")) glob(formatted("%s/*.xml*", getenv("ATMOS_SAVES")), GLOB_APPEND, NULL, &paths);
    ck_assert_uint_gt(paths.gl_pathc, 10);
    for (size_t i = 0; i < paths.gl_pathc; i++) assert_file_tracks(paths.gl_pathv[i], 3 + (int)i);
    globfree(&paths);
}
END_TEST

// An export is also the way to put a random station on a real server.
START_TEST(a_rewind_of_a_random_station_gives_the_hash_that_it_had) {
    for (uint64_t seed = first_station(); seed < first_station() + station_count(USUAL_STATIONS) / 4; seed++) {
        Simulation station = {.world = random_station(seed)};
        Text text = {0};
        ck_assert(export_world(station.world, &station.schedule, &text, NULL));
        simulation_free(&station);
        Served served = serve_world(write_temp_file(formatted("station-%lu.yaml", seed), text.items), "--paused");
        list_free(&text);
        Random random = {seed};
        Reply past[32];
        uint32_t count = 0;
        for (int round = 0; round < 24; round++) {
            if (count && !random_below(&random, 3)) {
                count = 1 + random_below(&random, count);
                call(&served, "rewind", formatted("[%.0f]", past[count - 1].number));
                assert_state(&served, past[count - 1]);
                continue;
            }
            call(&served, "step", formatted("[%u]", 1 + random_below(&random, 20)));
            if (!random_below(&random, 4)) call(&served, "save", "[]");
            call(&served, "inject",
                 formatted("[\"room0\", {\"moles\": {\"methane\": %u}}]", 1 + random_below(&random, 9)));
            past[count] = status_of(&served);
            count++;
        }
        served_stop(&served);
        assert_status(run_program(ATMOSD, "replay", served.state_folder), 0);
    }
}
END_TEST

static double pressure_after(const char *world, const char *ticks) {
    const Outcome outcome = run_program(ATMOSD, "run", world, "--ticks", ticks, "--trace", "hab.Pressure");
    assert_status(outcome, 0);
    return strtod(strrchr(outcome.out, ',') + 1, NULL);
}

START_TEST(a_served_world_is_exported_live_and_at_a_kept_tick) {
    Served served = serve_with_history(leaky());
    const char *now = temp_path("now.yaml"), *then = temp_path("then.yaml");
    assert_status(run_program(ATMOSD, "export", served.state_folder, "-o", now), 0);
    assert_status(run_program(ATMOSD, "export", served.state_folder, "-o", now), 2);
    assert_status(run_program(ATMOSD, "export", served.state_folder, "-o", now, "--force", "--to", "41"), 2);
    assert_status(run_program(ATMOSD, "export", temp_path("nothing"), "-o", then), 2);
    call(&served, "step", "[20]"); // past the event that opens the hatch
    const double wanted = call(&served, "get", "[\"hab.Pressure\"]").number;
    served_stop(&served);
    assert_status(run_program(ATMOSD, "export", served.state_folder, "-o", then, "--to", "35"), 0);
    ck_assert(is_close(pressure_after(now, "20"), wanted));
    ck_assert(is_close(pressure_after(then, "25"), wanted));
    assert_status(run_program(ATMOSD, "check", now), 0);

    Served copy = serve_world(now, "--paused");
    ck_assert_double_eq(status_of(&copy).number, 40);
    assert_survives_a_kill(copy, now);
}
END_TEST

START_TEST(what_names_a_removed_or_an_unnamed_thing_is_exported) {
    assert_file_tracks(write_temp_file("gone.yaml",
                                       "pipes: [{name: line, volume: 50, gas: air}]\n"
                                       "things:\n"
                                       "  - {name: hatch, type: door, at: [0, 0, 0], face: +x}\n"
                                       "  - {name: vent, type: passive_vent, at: [4, 0, 0], pipe: line}\n"
                                       "  - {type: arm_dock, at: [4, 0, 0], vent: vent}\n"
                                       "  - {type: ic_housing, at: [1, 0, 0], pins: {d0: hatch}, source: sdse r0 d0}\n"
                                       "events: [{tick: 2, remove: hatch}, {tick: 1, every: 3, press: hatch}]\n"),
                       5);
}
END_TEST

START_TEST(an_edited_gas_stands_and_bad_saved_members_are_refused) {
    static const char room[] = "rooms: [{name: hab, from: [0, 0, 0], to: [0, 0, 0], gas: {pressure: 50}, ";
    const char *edited = write_temp_file("edited.yaml", formatted("%ssaved: {totals: [332, 7000, 2e6, 0]}}]\n", room));
    ck_assert(is_close(pressure_after(edited, "1"), 50));
    static const char *const bad[][2] = {
        {"saved: 3", "a map"},
        {"saved: {tock: 3}", "nothing is saved here as \"tock\""},
        {"saved: {tick: 1000000000000000000}", "a tick is at most"},
        {"saved: {tick: -3}", "out of range"},
        {"saved: {tick: 9}\nevents: [{tick: 3, set: [mains.Supply, 0]}]", "begins at tick 9"},
        {"saved: {tick: 9}\nexpect: [{tick: 3, get: world.Tick, is: 3}]", "begins at tick 9"},
        {"things: [{type: memory, at: [0, 0, 0], saved: {cable: 7}}]", "does not suit"},
        {"things: [{type: memory, at: [0, 0, 0], saved: {holdings: x0}}]", "bytes as"},
        {"things: [{type: ic_housing, at: [0, 0, 0], saved: {pins: [gone]}}]", "gone"},
        {"things: [{type: frame, at: [0, 0, 0], saved: {health: 3}}]", "give it a name"},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        const Outcome outcome = run_program(ATMOSD, "run", write_temp_file("bad.yaml", bad[i][0]));
        assert_status(outcome, 2);
        assert_contains(outcome.err, bad[i][1]);
    }
}
END_TEST

TEST_SUITE("export", what_names_a_removed_or_an_unnamed_thing_is_exported, an_export_of_a_random_station_tracks_it,
           an_export_of_each_example_and_real_base_tracks_it, a_rewind_of_a_random_station_gives_the_hash_that_it_had,
           a_served_world_is_exported_live_and_at_a_kept_tick, an_edited_gas_stands_and_bad_saved_members_are_refused)
