// Phase change, ice and fire, against figures worked out apart from this code.
#include "common/commands/commands.h"
#include "common/questions/why.h"
#include "tests/support/process.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

typedef struct {
    const char *name, *printed; // a species or a field, and its value to the digits that are known
} Figure;

typedef struct {
    double volume_l;
    const char *moles;
    double k;
    bool sparked;
    Figure first[4]; // after one tick
    int last_change;
    Figure last[4];
} Example;

// clang-format off
static const Example examples[] = {
    {100, "water: 1000", 293.15, false, {{"steam", "0.0403903"}, {"Temperature", "293.146"}},
     91, {{"steam", "0.403512"}, {"Temperature", "293.105"}, {"Pressure", "11.9911"}}},
    {100, "steam: 20", 400, false, {{"water", "1.57112"}, {"Temperature", "408.728"}},
     54, {{"water", "9.83975"}, {"Temperature", "454.665"}, {"Pressure", "384.766"}}},
    {100, "carbon_dioxide: 200", 230, false, {{"liquid_carbon_dioxide", "20.0000"}, {"Temperature", "232.128"}},
     57, {{"liquid_carbon_dioxide", "111.794"}, {"Temperature", "241.893"}, {"Pressure", "1857.04"}}},
    {100, "liquid_nitrogen: 100", 200, false, {{"nitrogen", "10.0000"}, {"Temperature", "197.573"}},
     83, {{"nitrogen", "100.000"}, {"Temperature", "175.728"}, {"Pressure", "1461.07"}}},
    {100, "polluted_water: 100", 350, false, {{"steam", "0.148037"}, {"Temperature", "349.750"}},
     66, {{"steam", "1.40926"}, {"Temperature", "347.626"}}},
    {100, "liquid_alcohol: 100", 300, false, {{"methane", "0.208476"}, {"Temperature", "299.874"}},
     72, {{"methane", "2.02481"}, {"Temperature", "298.768"}}},
    {1000, "methane: 20, oxygen: 10", 293.15, true,
     {{"methane", "16.5225"}, {"Temperature", "1257.87"}, {"Pressure", "422.858"}},
     421, {{"Temperature", "2422.60"}, {"Pressure", "1812.82"}}},
    {1000, "hydrogen: 20, oxygen: 10", 293.15, true, {{"steam", "5.21619"}, {"Temperature", "1404.34"}},
     487, {{"steam", "30.000"}, {"Temperature", "2917.34"}}},
    {1000, "methane: 10, nitrous_oxide: 10", 330, false, {{"methane", "8.57907"}, {"Temperature", "1584.69"}},
     440, {{"Temperature", "6055.41"}, {"Pressure", "2013.88"}}},
    {1000, "methane: 10, hydrogen: 10, oxygen: 5, nitrous_oxide: 20", 293.15, true,
     {{"methane", "8.49222"}, {"hydrogen", "8.49222"}, {"oxygen", "4.49741"}, {"Temperature", "1309.77"}},
     378, {{"oxygen", "0.934014"}, {"nitrous_oxide", "8.13197"}, {"Temperature", "4109.28"}}},
    {1000, "hydrazine: 10", 530, false, {{"pollutant", "4.14772"}, {"Temperature", "1069.21"}},
     534, {{"pollutant", "40.000"}, {"Temperature", "3343.27"}}},
};
// clang-format on

static void assert_printed(double found, const char *printed, const char *what) {
    const int decimals = (int)strlen(strchr(printed, '.') + 1);
    ck_assert_msg(!strcmp(formatted("%.*f", decimals, found), printed), "%s is %.9g, not %s", what, found, printed);
}

static void assert_figures(World *world, AtmosphereId id, const Figure figures[4]) {
    for (int i = 0; i < 4 && figures[i].name; i++) {
        Species species;
        const double found = species_find(figures[i].name, &species, NULL)
                                 ? atmosphere_moles(&world->atmospheres, id, species)
                                 : scene_get(world, formatted("it.%s", figures[i].name));
        assert_printed(found, figures[i].printed, figures[i].name);
    }
}

static void spark_target(World *world, const char *target) {
    assert_accepted(target_spark(world, scene_target(world, target), &error));
}

static void run_example(const Example *example, bool in_tank) {
    const char *holder = in_tank ? "things: [{type: tank, at: [0, 0, 0]," : "pipes: [{";
    World *world = world_of(formatted("rules: {heat: false, damage: false}\n"
                                      "%s name: it, volume: %g, gas: {temperature: %g, moles: {%s}}}]",
                                      holder, example->volume_l, example->k, example->moles));
    const AtmosphereId id = in_tank ? thing_named(world, "it")->atmosphere : world->pipes.items[0].atmosphere;
    if (example->sparked) spark_target(world, "it");
    game_tick(world);
    assert_figures(world, id, example->first);
    int last_change = 1;
    for (int tick = 2; tick < 700; tick++) {
        Gas before, after;
        atmosphere_read(&world->atmospheres, id, &before);
        game_tick(world);
        atmosphere_read(&world->atmospheres, id, &after);
        gas_add_scaled(&after, &before, -1);
        if (gas_species(&after)) last_change = tick;
    }
    ck_assert_int_eq(last_change, example->last_change);
    assert_figures(world, id, example->last);
    ck_assert_uint_eq(world->unclean_pipes.count + world->things.unclean.count, 0);
    ck_assert_double_lt(world_ledger_error(world), 1e-13);
    world_destroy(world);
}

START_TEST(the_worked_examples_hold_in_networks_and_tanks) {
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        run_example(&examples[i], false);
        run_example(&examples[i], true);
    }
}
END_TEST

START_TEST(freezing_and_critical_points_are_those_that_the_game_shows) {
    static const char *const shown[LIQUID_COUNT][2] = {
        {"56.42", "162.27"},  {"40.01", "190.03"},   {"217.82", "266.31"}, {"81.53", "195.02"},  {"173.32", "433.88"},
        {"273.15", "643.71"}, {"276.15", "634.37"},  {"251.42", "430.60"}, {"15.18", "70.06"},   {"246.24", "520.81"},
        {"231.63", "423.68"}, {"605.90", "2799.31"}, {"143.36", "822.73"}, {"247.29", "431.32"}, {"51.04", "304.66"}};
    PhaseTable table;
    phase_table_fill(&table);
    for (int liquid = GAS_COUNT; liquid < SPECIES_COUNT; liquid++) {
        assert_printed(table.of[liquid].freezing_k, shown[liquid - GAS_COUNT][0], species_table[liquid].name);
        assert_printed(table.of[liquid].critical_k, shown[liquid - GAS_COUNT][1], species_table[liquid].name);
    }
}
END_TEST

static const char fuelled_corridor[] = "rules: {damage: false}\n"
                                       "rooms: [{name: hall, from: [0, 0, 0], to: [7, 0, 0], gas: {temperature: 293, "
                                       "moles: {methane: 20, oxygen: 10}}}]\n";

START_TEST(a_fire_wakes_a_uniform_room_and_spreads_a_cell_a_tick) {
    World *world = world_of(fuelled_corridor);
    scene_run(world, 5);
    ck_assert_uint_eq(world->zones.awake.count, 0);
    spark_target(world, "cell/0/0/0");
    ck_assert_double_eq(scene_get(world, "cell/0/0/0.Combustion"), 1);
    game_tick(world);
    ck_assert_double_eq(scene_get(world, "hall.Combustion"), 1);
    ck_assert_double_eq(scene_get(world, "cell/1/0/0.Combustion"), 0);
    game_tick(world);
    ck_assert_double_eq(scene_get(world, "cell/1/0/0.Combustion"), 1);
    ck_assert_double_eq(scene_get(world, "cell/7/0/0.Combustion"), 0);

    Arena arena = {0};
    Why why;
    assert_accepted(world_why(world, "hall", &arena, &why, &error));
    ck_assert_uint_eq(why.route_count, 1);
    ck_assert_str_eq(why.routes[0].to, "burnt");
    arena_free(&arena);

    scene_run(world, 1500);
    ck_assert_double_eq(scene_get(world, "hall.Combustion"), 0);
    assert_near(scene_get(world, "hall.TotalMoles"), 8 * 20 * 4.5, 1e-5);
    ck_assert_uint_eq(world->zones.awake.count, 0);
    ck_assert_uint_eq(count_notices(world, "fire"), 2); // raised, and cleared
    assert_contains(notice_text(world, "fire"), "room \"hall\"");
    world_destroy(world);
}
END_TEST

START_TEST(a_hot_uniform_room_lights_itself_and_a_trace_of_oxygen_gives_no_notice) {
    World *world = world_of("rules: {damage: false}\nrooms: [{name: hall, from: [0, 0, 0], to: [2, 2, 2], "
                            "gas: {temperature: 574, moles: {methane: 20, oxygen: 0.5}}}]");
    game_tick(world);
    ck_assert_double_eq(scene_get(world, "hall.Combustion"), 1);
    ck_assert_uint_eq(count_notices(world, "fire"), 0);
    world_destroy(world);
}
END_TEST

START_TEST(a_heater_sparks_its_cell) {
    static const char heater[] = "things: [{type: wall_heater, at: [0, 0, 0], logic: {On: 1}},"
                                 " {type: gas_sensor, name: sensor, at: [0, 0, 0]}]";
    World *world = world_of(formatted("%s%s", fuelled_corridor, heater));
    scene_run(world, 2);
    ck_assert_double_gt(scene_get(world, "sensor.Temperature"), 1000);
    world_destroy(world);

    world = world_of(formatted("rooms: [{name: hall, from: [0, 0, 0], to: [7, 0, 0], gas: air}]\n%s", heater));
    scene_run(world, 3);
    ck_assert_double_eq(scene_get(world, "sensor.Combustion"), 1);
    ck_assert_double_eq(scene_get(world, "hall.Combustion"), 0);
    world_destroy(world);
}
END_TEST

START_TEST(an_igniter_needs_power_and_no_flame_crosses_a_valve) {
    World *world =
        world_of("rules: {heat: false, damage: false}\n"
                 "cables: [{name: weak, supply: 0}]\n"
                 "pipes:\n"
                 "  - {name: near, volume: 10, gas: {temperature: 293, moles: {methane: 0.2, oxygen: 0.1}}}\n"
                 "  - {name: far, volume: 9000, gas: {temperature: 293, moles: {methane: 180, oxygen: 90}}}\n"
                 "things:\n"
                 "  - {type: pipe_igniter, name: igniter, at: [0, 0, 0], pipe: near, cable: weak}\n"
                 "  - {type: valve, at: [0, 0, 0], input: near, output: far, logic: {On: 1}}\n");
    scene_set(world, "igniter.Activate", 1);
    scene_run(world, 2);
    ck_assert_double_eq(scene_get(world, "igniter.Activate"), 0);
    ck_assert_double_eq(scene_get(world, "near.Combustion"), 0);
    scene_set(world, "weak.Supply", 100);
    game_tick(world);
    scene_set(world, "igniter.Activate", 1);
    scene_run(world, 5);
    ck_assert_double_eq(scene_get(world, "igniter.Activate"), 0);
    ck_assert_double_eq(scene_get(world, "near.Combustion"), 1);
    ck_assert_double_eq(scene_get(world, "far.Combustion"), 0);
    world_destroy(world);
}
END_TEST

START_TEST(a_cold_room_sheds_ice_and_takes_it_back_when_warmed) {
    World *world = world_of("rules: {damage: false}\nrooms: [{name: cold, from: [0, 0, 0], to: [0, 0, 0], "
                            "gas: {temperature: 150, moles: {nitrogen: 300, carbon_dioxide: 120}}}]");
    scene_run(world, 5);
    ck_assert_double_eq(scene_get(world, "cell/0/0/0.Ice"), 120);
    ck_assert_double_eq(scene_get(world, "cold.Ice"), 120);
    assert_near(scene_get(world, "cold.Temperature"), 150, 1e-12);
    assert_contains(notice_text(world, "ice"), "carbon_dioxide");
    ck_assert_uint_eq(world->zones.awake.count + world->ice.awake.count, 0);

    GasSpec hot = {.kind = GAS_BY_MOLES, .temperature_k = 450, .amounts = {[SPECIES_NITROGEN] = 300}};
    assert_accepted(target_inject(world, scene_target(world, "cold"), &hot, &error));
    game_tick(world);
    ck_assert_double_eq(scene_get(world, "cold.Ice"), 70);
    assert_near(scene_get(world, "cold.Temperature"),
                (600 * 20.6 * 300 + 50 * 28.2 * 217.92) / (600 * 20.6 + 50 * 28.2), 1e-5);
    scene_run(world, 2);
    ck_assert_double_eq(scene_get(world, "cold.Ice"), 0);
    ck_assert_double_lt(world_ledger_error(world), 1e-14);
    world_destroy(world);
}
END_TEST

START_TEST(outdoors_only_a_whole_stack_freezes_and_it_outlives_its_cell) {
    for (int moles = 55; moles <= 2000; moles += 1945) {
        World *world = world_of("planet: europa");
        GasSpec gas = {.kind = GAS_BY_MOLES, .temperature_k = 124, .amounts = {[SPECIES_CARBON_DIOXIDE] = moles}};
        assert_accepted(target_inject(world, scene_target(world, "cell/0/0/0"), &gas, &error));
        game_tick(world);
        ck_assert_int_eq(world->ice.list.count > 0, moles == 2000);
        scene_run(world, 300);
        ck_assert_uint_eq(world->cell_count, 0);
        ck_assert_int_eq(scene_get(world, "cell/0/0/0.Ice") >= 50, moles == 2000);
        world_destroy(world);
    }
}
END_TEST

START_TEST(a_pipe_full_of_liquid_reads_its_squeeze) {
    static const char full[] = "pipes: [{name: it, volume: 10, gas: {temperature: 280, moles: {water: 552.5}}}]";
    World *world = world_of(full);
    assert_near(scene_get(world, "it.Pressure"), 10 / (1 - 0.9945) - 10, 1e-9);
    world_destroy(world);
    world = world_of(formatted("rules: {heat: false, phase_change: false, fire: false, damage: false}\n%s", full));
    ck_assert_double_eq(scene_get(world, "it.Pressure"), 0);
    world_destroy(world);
}
END_TEST

START_TEST(commands_switch_rules_and_spark) {
    const char *path = write_temp_file(
        "switched.yaml",
        formatted("rules: {fire: false, phase_change: false, damage: false}\n"
                  "pipes:\n"
                  "  - {name: fuel, volume: 1000, gas: {temperature: 293, moles: {methane: 20, oxygen: 10}}}\n"
                  "  - {name: steam, volume: 100, gas: {temperature: 280, moles: {steam: 20}}}\n"
                  "events:\n"
                  "  - {tick: 1, spark: fuel}\n"
                  "  - {tick: 5, rule: [fire, true]}\n"
                  "  - {tick: 5, rule: [phase_change, on]}\n"
                  "  - {tick: 8, spark: fuel}\n"
                  "  - {tick: 10, rule: [fire, false]}\n"
                  "expect:\n"
                  "  - {tick: 4, get: steam.RatioSteam, is: 1}\n"
                  "  - {tick: 7, get: steam.RatioSteam, max: 0.95}\n"
                  "  - {tick: 7, get: fuel.Temperature, is: 293}\n"
                  "  - {tick: 9, get: fuel.Combustion, is: 1}\n"
                  "  - {tick: 11, get: fuel.Combustion, is: 0}\n"));
    assert_status(run_program(ATMOSD, "run", path), 0);
    const Outcome wrong =
        run_program(ATMOSD, "check", write_temp_file("a.yaml", "events: [{tick: 1, rule: [fier, 1]}]"));
    assert_status(wrong, 2);
    assert_contains(wrong.err, "heat, phase_change, fire or damage");
}
END_TEST

START_TEST(a_fire_that_an_igniter_lights_in_a_pipe_is_told_of) {
    World *world = world_of("pipes: [{name: line, volume: 1000, gas: {moles: {methane: 20, oxygen: 10}}}]\n"
                            "things: [{type: pipe_igniter, at: [0, 0, 0], pipe: line, logic: {Activate: 1}}]");
    scene_run(world, 2);
    ck_assert_ptr_nonnull(strstr(notice_text(world, "fire"), "pipe \"line\""));
    world_destroy(world);
}
END_TEST

TEST_SUITE("phase change and fire", the_worked_examples_hold_in_networks_and_tanks,
           freezing_and_critical_points_are_those_that_the_game_shows,
           a_fire_wakes_a_uniform_room_and_spreads_a_cell_a_tick,
           a_hot_uniform_room_lights_itself_and_a_trace_of_oxygen_gives_no_notice, a_heater_sparks_its_cell,
           an_igniter_needs_power_and_no_flame_crosses_a_valve, a_cold_room_sheds_ice_and_takes_it_back_when_warmed,
           outdoors_only_a_whole_stack_freezes_and_it_outlives_its_cell, a_pipe_full_of_liquid_reads_its_squeeze,
           commands_switch_rules_and_spark, a_fire_that_an_igniter_lights_in_a_pipe_is_told_of)
