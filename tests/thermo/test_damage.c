// Bursting and breaking, and that sleeping changes nothing that heat and damage do.
#include "tests/support/digits.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

#include "common/state/hash.h"

#define ONE_PIECE(network)                                                                                             \
    "pipes: [{name: line, " network "}]\n"                                                                             \
    "things: [{name: it, type: pipe, at: [0, 0, 0], pipe: line, volume: 100, insulated: true}]"
#define UNDER_PRESSURE(kpa) "gas: {pressure: " kpa ", mix: {helium: 1}}"
// Rock lies behind all its other walls.
#define ONE_WALL(kpa, keys)                                                                                            \
    "solids: [{from: [-1, -1, -1], to: [-1, 1, 1]}, {from: [0, -1, 0], to: [0, -1, 0]}, {from: [0, 1, 0], to: [0, 1, " \
    "0]},"                                                                                                             \
    " {from: [0, 0, -1], to: [0, 0, -1]}, {from: [0, 0, 1], to: [0, 0, 1]}]\n"                                         \
    "rooms: [{name: hab, from: [0, 0, 0], to: [0, 0, 0], gas: {pressure: " kpa "}}]\n"                                 \
    "rules: {heat: false}\nthings: [{name: it, at: [0, 0, 0], face: +x, " keys "}]"

// The first six are the worked examples.
static const struct {
    const char *yaml;
    double damage;
    int last_tick;
    const char *code, *words;
} failures[] = {
    {ONE_PIECE(UNDER_PRESSURE("70000")), 0.2034, 492, "burst", "70000 kPa across it"},
    {ONE_PIECE(UNDER_PRESSURE("130000")), 1.0965, 92, "burst", "the pipe it of network \"line\" burst at [0, 0, 0]"},
    {"rules: {phase_change: false}\n" ONE_PIECE("gas: {moles: {liquid_carbon_dioxide: 500}}"), 0.5010, 200, "burst",
     "filled 20%"},
    {ONE_PIECE("liquid: true, gas: {moles: {water: 100}, temperature: 100}"), 4.3219, 24, "burst",
     "100 mol had frozen"},
    {ONE_WALL("250", "type: wall"), 0.45, 223, "broken", "the wall it broke"},
    {ONE_WALL("1000", "type: wall"), 2.0897, 48, "broken", "stands 200 kPa"},
    {ONE_PIECE("liquid: true, " UNDER_PRESSURE("48636")), 3, 34, "burst", "stands 6079.5 kPa"},
    {ONE_WALL("1200", "type: door"), 1.8, 56, "broken", "stands 300 kPa"},
    {ONE_WALL("100", "type: window, max_pressure: 25"), 1.8, 56, "broken", "stands 25 kPa"},
    {"planet: venus\n" ONE_WALL("0", "type: wall"), 0.45, 223, "broken", "238.64 kPa"},
    {"things: [{name: it, type: tank, at: [0, 0, 0], insulated: true, " UNDER_PRESSURE("61000") "}]", 5, 20, "burst",
     "the tank it"},
};

static void check_failure(unsigned row) {
    World *world = world_of(failures[row].yaml);
    scene_run(world, 1);
    ck_assert_double_eq_tol(100 - scene_get(world, "it.Health"), failures[row].damage, 0.00005);
    scene_run(world, failures[row].last_tick - 2);
    ck_assert_double_gt(scene_get(world, "it.Health"), 0);
    ck_assert_uint_eq(count_notices(world, failures[row].code), 0);
    scene_run(world, 1);
    ck_assert_ptr_nonnull(strstr(notice_text(world, failures[row].code), failures[row].words));
    double burst = 0;
    const bool is_there = world_get(world, "it.Burst", &burst, NULL);
    ck_assert_int_eq(is_there && burst == 1, strcmp(failures[row].code, "burst") == 0);
    scene_run(world, 1);
    ck_assert_uint_gt(world->cell_count + world->ice.list.count, world->rooms.count); // what it held is out
    ck_assert_double_lt(world_ledger_error(world), LEDGER_TOLERANCE);
    world_destroy(world);
}

START_TEST(it_gives_way_on_time) {
    for (unsigned row = 0; row < COUNT_OF(failures); row++) check_failure(row);
}
END_TEST

static const char *const sound[] = {
    ONE_PIECE(UNDER_PRESSURE("60000")),
    "rules: {damage: false}\n" ONE_PIECE(UNDER_PRESSURE("130000")),
    "solids: [{from: [0, 0, 0], to: [0, 0, 0]}]\n" ONE_PIECE(UNDER_PRESSURE("130000")),
    ONE_PIECE("liquid: true, gas: {moles: {water: 3000}}"),
    ONE_WALL("199", "type: wall"),
    ONE_WALL("900", "type: airlock"),
    ONE_WALL("9000", "type: blast_door"),
    ONE_WALL("9000", "type: window, max_pressure: none"),
};

static void check_sound(unsigned row) {
    World *world = world_of(sound[row]);
    scene_run(world, 300);
    ck_assert_double_eq(scene_get(world, "it.Health"), 100);
    ck_assert_uint_eq(count_notices(world, NULL), 0);
    if (world->rules.damage) {
        ck_assert_uint_ge(sleepers_next_awake(&world->sleepers, SLEEPERS_WALLS, 0), world->zones.sealed.count);
        ck_assert_uint_ge(sleepers_next_awake(&world->sleepers, SLEEPERS_NETWORK_DAMAGE, 0), world->pipes.count);
    }
    world_destroy(world);
}

START_TEST(it_holds_and_costs_nothing) {
    for (unsigned row = 0; row < COUNT_OF(sound); row++) check_sound(row);
}
END_TEST

START_TEST(a_burst_pipe_empties_its_network) {
    World *world = world_of("rules: {heat: false}\npipes: [{name: line, gas: {moles: {nitrogen: 100}}}]\nthings:\n"
                            "  - {type: pipe, at: [0, 0, 0], pipe: line, volume: 90}\n"
                            "  - {type: pipe, at: [0, 0, 0], pipe: line, burst: true}");
    assert_reads(world, "line.Burst", 1);
    scene_run(world, 1);
    assert_reads(world, "line.TotalMoles", 90.000000);
    scene_run(world, 200);
    ck_assert_double_eq(scene_get(world, "line.TotalMoles"), 0);
    world_destroy(world);
}
END_TEST

START_TEST(a_wall_between_rooms_is_harmed_twice) {
    World *world = world_of("rooms:\n  - {name: a, from: [0, 0, 0], to: [0, 0, 0], gas: {pressure: 150}}\n"
                            "  - {name: b, from: [1, 0, 0], to: [1, 0, 0], gas: {pressure: 30}}\n"
                            "things: [{name: it, type: wall, at: [0, 0, 0], face: +x, max_pressure: 30}]");
    scene_run(world, 1);
    assert_reads(world, "it.Health", 96.400000);
    world_destroy(world);
}
END_TEST

START_TEST(the_most_damaged_piece_bursts_and_takes_its_device) {
    World *world = world_of("pipes: [{name: line, " UNDER_PRESSURE(
        "130000") "}]\nthings:\n"
                  "  - {name: worn, type: pipe, at: [0, 0, 0], offset: [-1, 0, 0], pipe: line, health: 2}\n"
                  "  - {name: newest, type: pipe, at: [1, 0, 0], pipe: line}\n"
                  "  - {name: lost, type: pipe_analyzer, at: [-1, 0, 0], offset: [1, 0, 0], pipe: line}\n"
                  "  - {name: kept, type: pipe_analyzer, at: [0, 0, 0], offset: [0.5, 0, 0], pipe: line}");
    scene_run(world, 2);
    assert_reads(world, "worn.Burst", 1);
    assert_reads(world, "newest.Health", 100.00);
    assert_reads(world, "kept.On", 1);
    ck_assert(!target_find(world, "lost", &(Target){0}, NULL));
    ck_assert_ptr_nonnull(strstr(notice_text(world, "burst"), "destroyed the pipe_analyzer lost"));
    scene_remove(world, "worn");
    assert_reads(world, "line.Burst", 0);
    world_destroy(world);
}
END_TEST

// The plain world walks every wall, network and device, and casts every ray, in each tick.
static void compare_with_plain(unsigned seed) {
    World *quick = random_station(seed), *plain = random_station(seed);
    Random quick_random = {scramble(seed)}, plain_random = quick_random;
    plain->sleepers.are_disabled = true;
    for (int tick = 0; tick < 160; tick++) {
        if (tick > 40 && tick % 3 == 0) {
            random_command(quick, &quick_random);
            random_command(plain, &plain_random);
        }
        world_wake_all(plain);
        game_tick(quick);
        game_tick(plain);
        ck_assert_msg(world_hash(quick) == world_hash(plain), "seed %u differs after tick %d", seed, tick);
    }
    world_destroy(quick);
    world_destroy(plain);
}

START_TEST(sleeping_changes_nothing) {
    for (unsigned seed = 0; seed < 60; seed++) compare_with_plain(seed);
}
END_TEST

TEST_SUITE("damage", it_gives_way_on_time, it_holds_and_costs_nothing, a_burst_pipe_empties_its_network,
           a_wall_between_rooms_is_harmed_twice, the_most_damaged_piece_bursts_and_takes_its_device,
           sleeping_changes_nothing)
