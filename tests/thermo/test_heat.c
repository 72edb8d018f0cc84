// Heat between things and cells, sunshine, and the day. The first tests are the worked examples of docs/rules.md.
#include "common/thermo/sunlight.h"
#include "tests/support/digits.h"
#include "tests/support/suite.h"

#define AIR_CELL                                                                                                       \
    "rooms: [{name: air, from: [0, 0, 0], to: [0, 0, 0], gas: {moles: {nitrogen: 250, oxygen: 83}, temperature: "      \
    "293.15}}]\n"
#define HOT_LINE(more) "pipes: [{name: line, " more "gas: {moles: {nitrogen: 10}, temperature: 400}}]\n"
#define AIR_J_PER_K (250 * 20.6 + 83 * 21.1)

static World *with_ten_pipes(const char *head, const char *keys) {
    Text yaml = {0};
    text_printf(&yaml, "%sthings:\n", head);
    for (int i = 0; i < 10; i++) text_printf(&yaml, "  - {type: pipe, at: [0, 0, 0], pipe: line%s}\n", keys);
    World *world = world_of(yaml.items);
    list_free(&yaml);
    return world;
}

static double joules_gained_by_air(World *world) {
    return (scene_get(world, "air.Temperature") - 293.15) * AIR_J_PER_K;
}

START_TEST(ten_pipes_warm_the_air_and_then_sleep) {
    World *world = with_ten_pipes(AIR_CELL HOT_LINE(""), "");
    scene_run(world, 1);
    assert_digits(joules_gained_by_air(world), 265.628);
    assert_reads(world, "line.Temperature", 398.711);
    scene_run(world, 2500);
    assert_reads(world, "line.Temperature", 296.247);
    assert_reads(world, "air.Temperature", 296.247);
    ck_assert(!sleeper_is_awake(&world->sleepers, SLEEPERS_NETWORK_HEAT, 0));
    ck_assert(!sleeper_is_awake(&world->sleepers, SLEEPERS_NETWORK_DAMAGE, 0));
    ck_assert_uint_eq(world->zones.awake.count, 0);
    world_destroy(world);
}
END_TEST

START_TEST(a_radiator_warms_the_air) {
    World *world =
        world_of(AIR_CELL HOT_LINE("volume: 100, ") "things: [{type: pipe_radiator, at: [0, 0, 0], pipe: line}]");
    scene_run(world, 1);
    assert_digits(joules_gained_by_air(world), 5609.63);
    assert_reads(world, "line.Temperature", 372.769);
    scene_run(world, 100);
    assert_reads(world, "line.Temperature", 296.247);
    assert_reads(world, "air.Temperature", 296.247);
    world_destroy(world);
}
END_TEST

START_TEST(a_radiator_cools_in_a_vacuum) {
    World *world = world_of("pipes: [{name: line, volume: 100, gas: {moles: {nitrogen: 100}}}]\n"
                            "things: [{type: pipe_radiator, at: [0, 0, 0], pipe: line}]");
    scene_run(world, 1);
    assert_digits((293.15 - scene_get(world, "line.Temperature")) * 2060, 175.731);
    scene_run(world, 99);
    assert_reads(world, "line.Temperature", 285.168);
    scene_run(world, 900);
    assert_reads(world, "line.Temperature", 241.312);
    ck_assert_uint_eq(world->cell_count, 0);
    world_destroy(world);
}
END_TEST

#define TANK_OF(moles, more)                                                                                           \
    "things: [{name: tank, type: tank, at: [0, 0, 0], gas: {moles: {nitrogen: " moles "}" more "}}]"
#define NOON "day: {held: true, angle: 90}\n"

static double joules_gained_by_tank(const char *yaml) {
    World *world = world_of(yaml);
    const double before_k = scene_get(world, "tank.Temperature");
    scene_run(world, 1);
    const double gained_j = (scene_get(world, "tank.Temperature") - before_k) * 20600;
    world_destroy(world);
    return gained_j;
}

START_TEST(a_tank_takes_the_sun) {
    const double by_night_j = joules_gained_by_tank(TANK_OF("1000", ""));
    assert_digits(by_night_j, -6.62885);
    assert_digits(joules_gained_by_tank(NOON TANK_OF("1000", "")) - by_night_j, 33.8456);
    ck_assert_double_gt(joules_gained_by_tank(NOON TANK_OF("1000", ", temperature: 388.83")), 0);
    ck_assert_double_lt(joules_gained_by_tank(NOON TANK_OF("1000", ", temperature: 388.85")), 0);
}
END_TEST

START_TEST(a_device_gives_waste_heat) {
    World *world = world_of(AIR_CELL "things: [{name: vent, type: active_vent, at: [0, 0, 0], logic: {On: 1}}]");
    ck_assert_double_eq(scene_get(world, "vent.RequiredPower"), 100);
    scene_run(world, 1);
    assert_digits(joules_gained_by_air(world), 20.0000);
    assert_digits(scene_get(world, "air.Temperature") - 293.15, 0.002898);
    scene_set(world, "vent.On", 0);
    scene_run(world, 5);
    assert_digits(joules_gained_by_air(world), 20.0000);
    world_destroy(world);
}
END_TEST

static const struct {
    const char *planet;
    double zenith_degrees, temperature_k, pressure_kpa;
} weathers[] = {
    {"mars", 38, 281.29, 2.666},   {"mars", 80, 277.10, 2.626}, {"mars", 100, 230.43, 2.184},
    {"vulcan", 45, 687.5, 40.728}, {"europa", 45, 129, 45.584}, {"venus", 10, 737, 238.636},
};

static void check_weather(unsigned row) {
    // A degree a tick from noon. A room with no walls, a sensor and the world all read the planet.
    Text yaml = {0};
    text_printf(&yaml,
                "planet: %s\nday: {length: 360, angle: 90}\n"
                "rooms: [{name: yard, from: [5, 0, 0], to: [5, 0, 0], walls: false, gas: planet}]\n"
                "things: [{name: sensor, type: gas_sensor, at: [0, 0, 0]}]",
                weathers[row].planet);
    World *world = world_of(yaml.items);
    for (int tick = 0; tick < weathers[row].zenith_degrees; tick++) {
        scene_get(world, "yard.Temperature");
        scene_run(world, 1);
    }
    ck_assert_double_eq_tol(scene_get(world, "world.SolarAngle"), weathers[row].zenith_degrees, 1e-9);
    ck_assert_double_eq_tol(scene_get(world, "world.Temperature"), weathers[row].temperature_k, 0.005);
    ck_assert_double_eq_tol(scene_get(world, "yard.Temperature"), weathers[row].temperature_k, 0.005);
    ck_assert_double_eq_tol(scene_get(world, "sensor.Pressure"), weathers[row].pressure_kpa, 0.0005);
    world_destroy(world);
    list_free(&yaml);
}

START_TEST(the_planet_follows_the_sun) {
    for (unsigned row = 0; row < COUNT_OF(weathers); row++) check_weather(row);
}
END_TEST

START_TEST(the_curve_passes_through_its_knots) {
    const RadiationCurve curve = radiation_curve_default();
    assert_digits(radiation_rate(&curve, 100), 6.36392);
    assert_digits(radiation_rate(&curve, 450), 2635.66);
    assert_digits(radiation_rate(&curve, 1000), 23480.6);
    ck_assert_double_eq(radiation_rate(&curve, -5), 0);
    ck_assert_double_eq(radiation_rate(&curve, 1e5), 220000);
    assert_digits(joules_gained_by_tank("radiation_curve: [[1, 1], [1000, 1000]]\n" TANK_OF("1000", "")), -7.24587);
}
END_TEST

START_TEST(noon_can_be_set) {
    World *world = world_of("planet: vulcan\nday: {held: true, angle: 90, noon_temperature: 950}");
    assert_reads(world, "world.Temperature", 950.000);
    world_destroy(world);
}
END_TEST

// Piece by piece, as the game does it, with nothing held between one and the next.
START_TEST(pieces_together_are_close_to_pieces_in_turn) {
    World *world =
        with_ten_pipes("planet: mars\npipes: [{name: line, gas: {moles: {nitrogen: 1}, temperature: 900}}]\n", "");
    double inside_k = 900, outside_k = 226.24;
    const double outside_moles = gas_total_moles(&world->planet), outside_j_per_k = gas_heat_capacity(&world->planet);
    for (int piece = 0; piece < 10; piece++) {
        const double contact = GAS_CONSTANT * inside_k / 100 / ONE_ATMOSPHERE_KPA;
        const double outside_contact = outside_moles * GAS_CONSTANT * outside_k / 8000 / ONE_ATMOSPHERE_KPA;
        const double sky_k = 226.24 + (outside_k - 226.24) * outside_moles * GAS_CONSTANT * 273.15 / (20 * 8000);
        const double convected_j = 50 * 0.005 * contact * outside_contact * (inside_k - outside_k);
        const double radiated_j = 0.00025 * contact * radiation_rate(&world->radiation, inside_k - sky_k);
        inside_k -= fmax(convected_j, radiated_j) / 20.6;
        outside_k += convected_j / outside_j_per_k;
    }
    scene_run(world, 1);
    ck_assert_double_eq_tol(scene_get(world, "line.Temperature"), inside_k, 0.001 * (900 - inside_k));
    world_destroy(world);
}
END_TEST

static const struct {
    const char *keys;
    double share;
} placings[] = {
    {", insulated: true", 0},
    {", prefab: StructureInsulatedPipeCorner", 0},
    {", prefab: StructurePipeCorner", 1.12},
    {", offset: [0.5, -0.5, 0]", 1},
    {", offset: [0, -1, 0]", 0.5},
    {", offset: [1, -1, 0]", 0.25},
    {", offset: [1, -1, -1]", 0.125},
    {", thermal: {convection: 0.01}", 2},
};

static void check_placing(unsigned row) {
    World *world = with_ten_pipes(AIR_CELL HOT_LINE(""), placings[row].keys);
    scene_run(world, 1);
    ck_assert_double_eq_tol(joules_gained_by_air(world), 265.628 * placings[row].share, 1e-6 + 2 * placings[row].share);
    world_destroy(world);
}

START_TEST(a_piece_gives_each_of_its_cells_a_share) {
    for (unsigned row = 0; row < COUNT_OF(placings); row++) check_placing(row);
}
END_TEST

START_TEST(an_in_line_tank_has_its_own_surface) {
    World *world = world_of(AIR_CELL "pipes: [{name: line, gas: {pressure: 500, temperature: 303.15}}]\n"
                                     "things: [{type: pipe, at: [0, 0, 0], pipe: line, volume: 50000}]");
    scene_run(world, 1);
    assert_reads(world, "line.Volume", 50000);
    assert_digits(joules_gained_by_air(world), 424.500);
    world_destroy(world);
}
END_TEST

START_TEST(a_radiator_reaches_across_a_wall) {
    World *world = world_of(AIR_CELL HOT_LINE(
        "volume: 100, ") "things: [{type: pipe_radiator, at: [1, 0, 0], offset: [-1, 0, 0], up: -x, pipe: line}]");
    scene_run(world, 1);
    assert_digits(joules_gained_by_air(world), 5609.63);
    world_destroy(world);
}
END_TEST

#define UNDER(roof) NOON AIR_CELL "things: [" roof "]"

static const struct {
    const char *yaml;
    bool is_lit;
} roofs[] = {
    {UNDER(""), false},
    {UNDER("{type: window, at: [0, 0, 0], face: +y}"), true},
    {UNDER("{type: glass_door, at: [0, 0, 0], face: +y}"), true},
    {UNDER("{type: door, at: [0, 0, 0], face: +y}"), false},
    {UNDER("{type: window, at: [0, 0, 0], face: +x}"), false},
    {UNDER("{type: window, at: [0, 0, 0], face: +y}, {type: frame, at: [0, 390, 0]}"), false},
    {UNDER("{type: window, at: [0, 0, 0], face: +y}, {type: frame, at: [0, 410, 0]}"), true},
};

static void check_roof(unsigned row) {
    World *world = world_of(roofs[row].yaml);
    ck_assert_int_eq(coord_is_sunlit(world, AT(0, 0, 0)), roofs[row].is_lit);
    scene_run(world, 1);
    // A door's 10 W add 2 J.
    ck_assert_double_eq_tol(joules_gained_by_air(world), roofs[row].is_lit ? 0.025 * 1367 + 1 : 1, 1.001);
    world_destroy(world);
}

START_TEST(the_sun_comes_through_glass) {
    for (unsigned row = 0; row < COUNT_OF(roofs); row++) check_roof(row);
}
END_TEST

START_TEST(the_open_air_radiates) {
    const char *const yaml = "planet: europa\nrules: {phase_change: false}\n"
                             "cells: [{at: [0, 0, 0], gas: {moles: {oxygen: 340}, temperature: 900}}]";
    World *cooled = world_of(yaml), *kept = world_of(yaml);
    world_set_rule(kept, RULE_HEAT, false);
    scene_run(cooled, 1);
    scene_run(kept, 1);
    const double kept_k = scene_get(kept, "cell/0/0/0.Temperature");
    const double lost_j = 0.5 * scene_get(kept, "cell/0/0/0.Pressure") / ONE_ATMOSPHERE_KPA *
                          radiation_rate(&kept->radiation, kept_k - 124);
    const double lost_k = lost_j / (21.1 * scene_get(kept, "cell/0/0/0.TotalMoles"));
    ck_assert_double_gt(lost_k, 1e-4);
    ck_assert_double_eq_tol(scene_get(cooled, "cell/0/0/0.Temperature"), kept_k - lost_k, 1e-9);
    world_destroy(cooled);
    world_destroy(kept);
}
END_TEST

START_TEST(a_daylight_sensor_reads_in_its_own_axes) {
    World *world = world_of("planet: mars\nday: {length: 360, angle: 30}\nthings:\n"
                            "  - {name: flat, type: daylight_sensor, at: [0, 0, 0]}\n"
                            "  - {name: east, type: daylight_sensor, at: [0, 0, 0], forward: +x, logic: {Mode: 1}}");
    assert_reads(world, "flat.Vertical", 60.000000);
    assert_reads(world, "flat.SolarAngle", 60.000000);
    assert_reads(world, "flat.Horizontal", 90.000000);
    assert_reads(world, "flat.SolarIrradiance", 591);
    assert_reads(world, "east.Vertical", 30.000000);
    assert_reads(world, "east.Activate", 1);
    scene_run(world, 180);
    assert_reads(world, "flat.Vertical", 120.000000);
    assert_reads(world, "flat.Horizontal", -90.000000);
    assert_reads(world, "east.SolarAngle", -180.000000);
    assert_reads(world, "flat.Activate", 0);
    assert_reads(world, "flat.SolarIrradiance", 0);
    world_destroy(world);
}
END_TEST

START_TEST(a_transformer_wastes_a_share_of_what_it_passes) {
    World *world = world_of(
        AIR_CELL "cables: [{name: in}, {name: out, supply: 0}]\nthings:\n"
                 "- {type: transformer, at: [0, 0, 0], power: in, power_output: out, logic: {On: 1, Setting: 5000}}\n"
                 "- {name: load, type: wall_heater, at: [9, 0, 0], cable: out, logic: {On: 1}}");
    scene_run(world, 11);
    assert_digits(joules_gained_by_air(world), 505.000);
    scene_set(world, "load.On", 0);
    scene_run(world, 9);
    assert_digits(joules_gained_by_air(world), 555.500);
    world_destroy(world);
}
END_TEST

TEST_SUITE("heat", ten_pipes_warm_the_air_and_then_sleep, a_radiator_warms_the_air, a_radiator_cools_in_a_vacuum,
           a_tank_takes_the_sun, a_device_gives_waste_heat, the_planet_follows_the_sun,
           the_curve_passes_through_its_knots, noon_can_be_set, pieces_together_are_close_to_pieces_in_turn,
           a_piece_gives_each_of_its_cells_a_share, an_in_line_tank_has_its_own_surface,
           a_radiator_reaches_across_a_wall, the_sun_comes_through_glass, the_open_air_radiates,
           a_daylight_sensor_reads_in_its_own_axes, a_transformer_wastes_a_share_of_what_it_passes)
