// Each machine for a tick or two, against figures worked out by hand from docs/machines.md.
#include "common/devices/efficiency.h"
#include "common/gas/breathing.h"
#include "tests/support/process.h"
#include "tests/support/rig.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

#include <string.h>

typedef struct {
    const char *machine; // its keys, beyond a name and a place
    const char *pipes;
    const char *figures; // PATH=VALUE, to the digits given. NETWORK:species is in mol, and + runs another tick
    const char *rules;   // those that stay on
} Case;

// Networks of 100 L. The room `air` is one cell with 250 mol of nitrogen, 80 of oxygen and 10 of carbon dioxide.
#define EMPTY(name) "{name: " #name ", volume: 100},"
#define MOLES(name, k, ...) "{name: " #name ", volume: 100, gas: {temperature: " #k ", moles: {" #__VA_ARGS__ "}}},"
#define KPA(name, k, kpa)                                                                                              \
    "{name: " #name ", volume: 100, gas: {temperature: " #k ", pressure: " #kpa ", mix: {nitrogen: 1}}},"
#define THROUGH "input: a, output: b, "
#define FUEL(name) MOLES(name, 293.15, methane : 200, oxygen : 100)
#define WET(name) MOLES(name, 293.15, water : 3000, nitrogen : 10) // 54 L

// clang-format off
static const Case cases[] = {
    {"type: air_conditioner, " THROUGH "waste: c, logic: {On: 1, Mode: 1}", KPA(a, 303.15, 5000) EMPTY(b) KPA(c, 323.15, 101.325),
     "b.TotalMoles=29.7559 it.TemperatureDifferentialEfficiency=0.900914 it.OperationalTemperatureEfficiency=1.00000 "
     "it.PressureEfficiency=0.900000 b.Temperature=284.631 it.RequiredPower=355.0", ""},
    {"type: air_conditioner, " THROUGH "waste: c, logic: {On: 1, Mode: 1, Setting: 400}", KPA(a, 300, 5000) EMPTY(b) KPA(c, 300, 5000),
     "b.Temperature=322.602 c.Temperature=296.610", ""},
    {"type: air_conditioner, " THROUGH "waste: c, logic: {On: 1, Mode: 1}", KPA(a, 294, 5000) EMPTY(b) KPA(c, 300, 500),
     "b.TotalMoles=0.0000 it.RequiredPower=10.0", ""},
    {"type: air_conditioner, " THROUGH "logic: {On: 1, Mode: 1}", KPA(a, 400, 5000) EMPTY(b),
     "b.TotalMoles=0.0000 it.Mode=0.0 it.Error=1.0", ""},
    {"type: air_conditioner, " THROUGH "waste: c, source: s db Mode 1, logic: {On: 1}", KPA(a, 303.15, 5000) EMPTY(b) KPA(c, 300, 500),
     "b.TotalMoles=0.0000 + b.TotalMoles=29.7559", ""},
    {"type: wall_cooler, pipe: a, logic: {On: 1}", MOLES(a, 330, nitrogen: 100), "it.RequiredPower=814.55 a.Temperature=330.3906", ""},
    {"type: wall_cooler, pipe: a, logic: {On: 1}", KPA(a, 300, 6), "it.Error=1.0 it.RequiredPower=10.0 a.Temperature=300.000", ""},
    {"type: pipe_heater, pipe: a, logic: {On: 1}", MOLES(a, 300, nitrogen: 100), "it.RequiredPower=1010.0 a.Temperature=300.4854", ""},
    {"type: pipe_heater, pipe: a, logic: {On: 1}", KPA(a, 300, 6), "it.RequiredPower=10.0 a.Temperature=300.000", ""},
    // Two thirds of the input enter, and lose 50 x 9.38 x 100 J. A third of that then leaves.
    {"type: medium_convection_radiator, " THROUGH, MOLES(a, 400, nitrogen: 300) EMPTY(b),
     "it.EnergyConvected=46900.0 b.TotalMoles=66.6667 b.Temperature=388.617", "heat"},
    {"type: extendable_radiator, " THROUGH, MOLES(a, 400, nitrogen: 300) EMPTY(b), "it.EnergyConvected=0.0 b.Temperature=400.000", "heat"},
    {"type: extendable_radiator, " THROUGH "logic: {Open: 1}", MOLES(a, 400, nitrogen: 300) EMPTY(b), "it.EnergyConvected=3680.0", "heat"},
    {"type: small_heat_exchanger, input: a, input2: b", MOLES(a, 400, nitrogen: 100) MOLES(b, 300, nitrogen: 100),
     "a.Temperature=397.573 b.Temperature=302.427", ""},
    {"prefab: StructureLargeDirectHeatExchangeGastoLiquid, input: b, input2: a", MOLES(a, 400, nitrogen: 100) MOLES(b, 300, nitrogen: 100),
     "a.Temperature=380.583", ""},
    {"type: super_large_heat_exchanger, input: a, input2: b", MOLES(a, 400, nitrogen: 100) MOLES(b, 300, nitrogen: 100),
     "a.Temperature=350.000 b.Temperature=350.000", ""},
    {"type: counterflow_heat_exchanger, " THROUGH "input2: c, output2: d",
     MOLES(a, 400, nitrogen: 20) EMPTY(b) MOLES(c, 300, nitrogen: 20) EMPTY(d), "b.TotalMoles=10.0000 b.Temperature=331.719 d.Temperature=368.281", ""},
    {"type: counterflow_heat_exchanger, " THROUGH "input2: c, output2: d",
     MOLES(a, 400, nitrogen: 200) EMPTY(b) MOLES(c, 300, nitrogen: 200) EMPTY(d), "b.Temperature=384.325 d.Temperature=315.675", ""},

    {"type: liquid_regulator, " THROUGH "logic: {On: 1, Setting: 50}", MOLES(a, 293.15, liquid_methane: 2000) EMPTY(b),
     "b.VolumeOfLiquid=10.0000 + b.VolumeOfLiquid=17.5000", ""},
    {"type: back_liquid_regulator, " THROUGH "logic: {On: 1, Setting: 50}", WET(a) EMPTY(b), "a.VolumeOfLiquid=50.0000 b:nitrogen=6.57534", ""},
    {"type: liquid_volume_pump, " THROUGH "logic: {On: 1, Setting: 4}", WET(a) EMPTY(b),
     "b.VolumeOfLiquid=4.0000 b:nitrogen=6.57534 it.RequiredPower=80.0", ""},
    {"type: volume_pump, " THROUGH "logic: {On: 1, Setting: 4}", WET(a) "{name: b, volume: 100, liquid: true}", "b.VolumeOfLiquid=4.0000", ""},
    {"type: volume_pump, " THROUGH "logic: {On: 1, Setting: 4}", WET(a) EMPTY(b), "b.VolumeOfLiquid=2.1600", ""},
    {"type: volume_pump, input: a, logic: {On: 1, Setting: 4}", WET(a), "it.Error=1.0", ""},
    {"type: turbo_volume_pump, " THROUGH "logic: {On: 1, Setting: 30, Mode: 1}", EMPTY(a) KPA(b, 300, 1000), "a.Pressure=300.000 it.RequiredPower=380.0", ""},
    {"type: pad_inward_connector, " THROUGH "logic: {On: 1, Setting: 30}", KPA(a, 300, 1000) EMPTY(b), "b.Pressure=300.000", ""},
    {"type: one_way_valve_lever, " THROUGH, KPA(a, 300, 1000) EMPTY(b), "b.Pressure=0.000", ""},
    {"type: liquid_one_way_valve, " THROUGH, WET(a) EMPTY(b), "b.VolumeOfLiquid=27.0000 b:nitrogen=5.00000", ""},
    {"type: condensation_valve, " THROUGH "logic: {On: 1}", WET(a) EMPTY(b), "b.VolumeOfLiquid=10.0000 b:nitrogen=0.000", ""},
    {"type: expansion_valve, " THROUGH "logic: {On: 1}", WET(a) "{name: b, volume: 5}", "b.VolumeOfLiquid=4.9000", ""},
    {"type: purge_valve, " THROUGH "logic: {On: 1, Setting: 500}", WET(a) EMPTY(b), "a.Pressure=500.000 b.VolumeOfLiquid=0.000", ""},
    {"type: passive_liquid_drain, pipe: a", WET(a), "a.VolumeOfLiquid=44.0000 air.VolumeOfLiquid=10.0000", ""},
    {"type: liquid_drain, pipe: a, logic: {On: 1}", WET(a), "a.TotalMoles=2960.00 air.TotalMoles=390.000", ""},
    {"type: gas_mixer, " THROUGH "input2: c, logic: {On: 1}", KPA(a, 293.15, 5000) EMPTY(b) KPA(c, 293.15, 5000),
     "a.Pressure=4500.000 b.TotalMoles=41.0279", ""},
    {"type: gas_mixer, " THROUGH "input2: c, logic: {On: 1}", KPA(a, 293.15, 5000) MOLES(b, 293.15, oxygen: 300) KPA(c, 293.15, 5000),
     "b:nitrogen=0.415715", ""},

    {"type: powered_vent, pipe: a, logic: {On: 1, Mode: 1}", KPA(a, 300, 60000), "air.TotalMoles=275.854", ""},
    {"type: gas_tank_storage, pipe: a, slots: [ItemGasCanisterEmpty]", MOLES(a, 300, nitrogen: 164), "it.Quantity=64.0000 it.Temperature=300.000", ""},
    {"type: gas_tank_storage, pipe: a", MOLES(a, 300, nitrogen: 164), "it.Quantity=0.0000 a.TotalMoles=164.000", ""},
    {"prefab: StructureInsulatedTankConnector, pipe: a, slots: [DynamicGasTankAdvanced], gas: {temperature: 400, moles: {oxygen: 990}}",
     EMPTY(a), "a.TotalMoles=200.000 a.Temperature=400.000", "heat"},
    {"type: portables_connector, input: a, input2: b, gas: {moles: {oxygen: 89, water: 178}}", EMPTY(a) EMPTY(b),
     "a:water=0.000 b:water=20.0000 b:oxygen=0.000", ""},

    {"type: evaporation_chamber, " THROUGH "input2: c, logic: {On: 1, Setting: 100}", WET(a) EMPTY(b) EMPTY(c),
     "a.VolumeOfLiquid=43.2000 a:nitrogen=10.0000", ""},
    {"type: condensation_chamber, " THROUGH "input2: c, logic: {On: 1, Setting: 100}", KPA(a, 300, 5000) EMPTY(b) EMPTY(c), "it.Pressure=100.000", ""},
    {"type: condensation_chamber, " THROUGH "input2: c, gas: {temperature: 400, moles: {nitrogen: 1000}}",
     EMPTY(a) EMPTY(b) MOLES(c, 300, nitrogen: 1000), "it.Temperature=389.078", ""},
    {"type: evaporation_chamber, " THROUGH "input2: c, gas: {moles: {nitrogen: 7}}, logic: {Open: 1}", EMPTY(a) EMPTY(b) EMPTY(c),
     "air.TotalMoles=347.000", ""},
    // 101.325 kPa in 100 L of pollutant alone, and then as much in 1000/11 L of the mixture.
    {"type: furnace, output: b, gas: {temperature: 300, moles: {pollutant: 500, nitrogen: 500}}", EMPTY(b), "b.TotalMoles=7.75517 b:nitrogen=1.85400", ""},
    {"type: furnace, gas: {moles: {methane: 20, oxygen: 10}}, logic: {Activate: 1}", EMPTY(a), "it.Temperature=1257.87", "fire"},
    {"type: advanced_furnace, " THROUGH "logic: {On: 1, SettingInput: 50, SettingOutput: 100}", MOLES(a, 300, nitrogen: 100) EMPTY(b),
     "it.TotalMoles=45.0000 b.TotalMoles=5.00000 it.RequiredPower=250.0", ""},
    {"type: electrolyzer, " THROUGH "logic: {On: 1, Mode: 1}", WET(a) EMPTY(b),
     "a:water=2999.268820 b:hydrogen=0.487454 b:oxygen=0.243727 b.Temperature=293.150 it.Activate=1.0 it.RequiredPower=3600.0", ""},
    {"type: h2_combustor, " THROUGH "logic: {On: 1, Mode: 1}", KPA(a, 293.15, 6079.5) EMPTY(b), "it.TotalMoles=12.0068 it.Activate=1.0", "fire"},
    {"type: h2_combustor, " THROUGH "logic: {On: 1, Mode: 1}", FUEL(a) EMPTY(b), "it.RatioMethane=0.0022371 it.Combustion=1.0", "fire"},
    {"type: combustor, " THROUGH "input2: c, logic: {On: 1, Mode: 1, Setting: 75}",
     MOLES(a, 293.15, hydrogen: 2) EMPTY(b) MOLES(c, 293.15, oxygen: 10), "a.TotalMoles=0.000 c.TotalMoles=7.89721", "fire"},
    {"type: gas_generator, " THROUGH "logic: {On: 1}", FUEL(a) EMPTY(b), "a.TotalMoles=299.584285 it.PowerGeneration=12127.2", "fire"},
    {"type: gas_generator, " THROUGH "logic: {On: 1}", EMPTY(a) EMPTY(b), "it.On=0.0 it.PowerGeneration=0.0", "fire"},
    {"type: igniter, logic: {On: 1}", EMPTY(a), "air.Temperature=300.0702 air.Combustion=0.0 it.On=0.0", ""},

    {"type: hydroponics_tray, pipe: a, slots: [ItemPotato]", WET(a), "air.RatioOxygen=0.23529765 air.Temperature=300.0000 a:water=2999.999940", ""},
    {"type: hydroponics_tray, pipe: a, slots: [ItemMushroom]", EMPTY(a), "air.RatioOxygen=0.23529059", ""},
    {"type: hydroponics_tray_data, input: a, slots: [ItemRice]", WET(a), "it.TotalMoles=1505.00 a:water=1499.999880", ""},
    // 24.9 kPa of oxygen is past the most effort: 0.0144 mol in, and half as much out.
    {"type: person", EMPTY(a), "air.TotalMoles=339.99280", ""},
};
// clang-format on

static World *world_with(const char *things, const char *pipes, const char *rules) {
    return world_of(formatted("rules: {heat: %s, fire: %s, phase_change: false, damage: false}\n"
                              "rooms: [{name: air, from: [0, 0, 0], to: [0, 0, 0],\n"
                              "  gas: {temperature: 300, moles: {nitrogen: 250, oxygen: 80, carbon_dioxide: 10}}}]\n"
                              "pipes: [%s]\nthings: [%s]",
                              strstr(rules, "heat") ? "true" : "false", strstr(rules, "fire") ? "true" : "false", pipes,
                              things));
}

static double value_at(World *world, char *path) {
    char *species_name = strchr(path, ':');
    if (!species_name) return scene_get(world, path);
    *species_name++ = 0;
    Species species;
    assert_accepted(species_find(species_name, &species, &error));
    return atmosphere_moles(&world->atmospheres, world->pipes.items[scene_target(world, path).index].atmosphere,
                            species);
}

static void assert_figures(World *world, const char *what, const char *figures) {
    char *copy = strdup(figures), *rest = copy;
    game_tick(world);
    while (rest) {
        char *printed = strsep(&rest, " ");
        if (strcmp(printed, "+") == 0) {
            game_tick(world);
            continue;
        }
        char *path = strsep(&printed, "=");
        const double found = value_at(world, path);
        const int decimals = (int)strlen(strchr(printed, '.') + 1);
        ck_assert_msg(!strcmp(formatted("%.*f", decimals, found), printed), "%s: %s is %.10g, not %s", what, path,
                      found, printed);
    }
    free(copy);
    ck_assert_uint_eq(count_notices(world, "fire"), 0);
    ck_assert_double_lt(world_ledger_error(world), 1e-13);
}

START_TEST(each_machine_gives_its_figures) {
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        World *world =
            world_with(formatted("{name: it, at: [0, 0, 0], %s}", cases[i].machine), cases[i].pipes, cases[i].rules);
        assert_figures(world, cases[i].machine, cases[i].figures);
        world_destroy(world);
    }
}
END_TEST

START_TEST(the_curves_pass_through_known_points) {
    ck_assert_double_eq_tol(efficiency_across(-150), 0.025, 5e-7);
    ck_assert_double_eq_tol(efficiency_across(-50), 0.563393, 5e-7);
    ck_assert_double_eq_tol(efficiency_across(100), 1.05, 5e-7);
    ck_assert_double_eq_tol(efficiency_at(150), 0.361391, 5e-7);
    ck_assert_double_eq_tol(efficiency_at(500), 0.756920, 5e-7);
    ck_assert_double_eq(efficiency_across(-300), 0);
    ck_assert_double_eq(efficiency_across(3000), 2);
}
END_TEST

static void assert_world(const char *yaml, const char *figures) {
    World *world = world_of(formatted("rules: {heat: false, phase_change: false, damage: false}\n%s", yaml));
    assert_figures(world, yaml, figures);
    world_destroy(world);
}

START_TEST(a_wall_vent_pools_the_cells_on_either_side) {
    static const char *const fittings[] = {"at: [0, 0, 0], forward: +x, up: +y",
                                           "at: [1, 0, 0], forward: +x, up: +y, offset: [-1, 0, 0]"};
    for (size_t i = 0; i < COUNT_OF(fittings); i++)
        assert_world(formatted("rooms: [{name: a, from: [0, 0, 0], to: [0, 0, 0], gas: {pressure: 100}},\n"
                               "        {name: b, from: [1, 0, 0], to: [1, 0, 0]}]\n"
                               "things: [{type: wall_vent, %s}]",
                               fittings[i]),
                     "a.Pressure=50.0000 b.Pressure=50.0000");
}
END_TEST

START_TEST(a_large_vent_serves_cells_up_to_six_steps_away) {
    static const char *const corridor =
        "rooms: [{name: a, from: [0, 0, 0], to: [9, 0, 0], gas: {pressure: %d}}]\n"
        "pipes: [{name: p, volume: 100}]\n"
        "things: [{type: large_powered_vent, at: [0, 0, 0], pipe: p, logic: {On: 1, Mode: 1}}]";
    assert_world(formatted(corridor, 2), "cell/6/0/0.Pressure=0.000 cell/7/0/0.Pressure=2.000");
    assert_world(formatted(corridor, 15),
                 "cell/1/0/0.Pressure=0.000 cell/2/0/0.Pressure=5.000 cell/3/0/0.Pressure=15.000");
}
END_TEST

START_TEST(a_floor_drain_takes_liquid_from_cells_around_it) {
    assert_world("rooms: [{name: a, from: [0, 0, 0], to: [1, 0, 0], gas: {moles: {water: 750}}}]\n"
                 "pipes: [{name: p, volume: 100, liquid: true}]\n"
                 "things: [{type: floor_drain, at: [0, 0, 0], pipe: p}]",
                 "p.VolumeOfLiquid=20.0000 + p.VolumeOfLiquid=27.0000");
}
END_TEST

START_TEST(a_gas_generator_stops_on_its_fifth_tick_in_a_vacuum) {
    assert_world("pipes: [" FUEL(a) EMPTY(b) "]\n"
                                             "things: [{name: it, type: gas_generator, at: [0, 0, 0], " THROUGH
                                             "logic: {On: 1}}]",
                 "+ + + it.PowerGeneration=12127.2 + it.On=0.0 it.PowerGeneration=0.0 it.TotalMoles=0.0");
}
END_TEST

START_TEST(air_is_breathable_with_enough_oxygen_and_little_poison) {
    Sample air = {.pressure_kpa = 100,
                  .gas.moles = {[SPECIES_OXYGEN] = 16, [SPECIES_NITROGEN] = 83, [SPECIES_METHANE] = 1}};
    air.gas.moles[SPECIES_WATER] = 1000;
    ck_assert(air_is_breathable(&air));
    air.pressure_kpa = 99;
    ck_assert(!air_is_breathable(&air));
    air.pressure_kpa = 101;
    ck_assert(!air_is_breathable(&air));
    ck_assert(!air_is_breathable(&(Sample){0}));
}
END_TEST

START_TEST(why_names_the_person_who_breathes) {
    const char *file = write_temp_file("w.yaml", "rooms: [{name: hab, from: [0, 0, 0], to: [0, 0, 0], gas: air}]\n"
                                                 "things: [{name: ada, type: person, at: [0, 0, 0]}]");
    const Outcome outcome = run_program(ATMOSD, "run", file, "--ticks", "2", "--why", "hab");
    assert_contains(outcome.out, "losing 0.0128 mol of oxygen a tick");
    assert_contains(outcome.out, "person \"ada\"");
}
END_TEST

// The property tests of the ledger, idling and restoring say nothing of a machine that never works in their stations.
START_TEST(every_machine_works_in_some_random_station) {
    bool worked[THING_KIND_COUNT] = {0};
    for (uint64_t seed = 1; seed <= 60; seed++) {
        World *world = random_station(seed);
        for (int tick = 0; tick < 3; tick++) {
            game_tick(world);
            const FlowList *flows = &world->books.last_tick_flows;
            for (uint32_t i = 0; i < flows->count; i++) {
                const Flow *flow = &flows->items[i];
                const Thing *via = thing_of(&world->things, (ThingRef){flow->via.index, flow->via.serial});
                const bool is_only_warmth =
                    !flow->species && via && !(via->type->traits & (TRAIT(COOLER) | TRAIT(HEATER)));
                if (via && !is_only_warmth) worked[via->kind] = true;
            }
        }
        world_destroy(world);
    }
    for (ThingKind kind = THING_LIQUID_VOLUME_PUMP; kind <= THING_PERSON; kind++)
        ck_assert_msg(worked[kind], "no %s moved anything", thing_types[kind]->name);
}
END_TEST

START_TEST(radiators_draw_in_the_order_of_the_pool) {
    World *world = world_of("pipes: [{name: a, volume: 200, gas: {moles: {helium: 8}}}]\nthings:\n"
                            "- {name: gap, type: light, at: [0, 0, 0]}\n"
                            "- {name: older, type: medium_radiator, at: [1, 0, 0], input: a}\n"
                            "- {name: newer, type: medium_radiator, at: [2, 0, 0], input: a}");
    scene_remove(world, "gap");
    scene_run(world, 1);
    ck_assert_double_eq(scene_get(world, "newer.TotalMoles"), 4);
    ck_assert_double_eq(scene_get(world, "older.TotalMoles"), 2);
    world_destroy(world);
}
END_TEST

START_TEST(a_gas_generator_powers_a_world_from_its_start) {
    World *world = world_of("pipes: [" FUEL(a) EMPTY(
        b) "]\ncables: [{name: out, supply: 0}, {name: raw, supply: 0}]\nthings:\n"
           "- {name: it, type: gas_generator, at: [0, 0, 0], cable: raw, " THROUGH "logic: {On: 1}}\n"
           "- {type: transformer, at: [1, 0, 0], power: raw, power_output: out, logic: {On: 1, Setting: 999}}\n"
           "- {name: lamp, type: light, at: [2, 0, 0], cable: out, logic: {On: 1}}");
    for (int tick = 0; tick < 3; tick++) {
        ck_assert_double_eq_tol(scene_get(world, "it.PowerGeneration"), 12127.2, 0.05);
        ck_assert_double_eq(scene_get(world, "lamp.Power"), 1);
        scene_run(world, 1);
    }
    world_destroy(world);
}
END_TEST

TEST_SUITE("machines", every_machine_works_in_some_random_station, each_machine_gives_its_figures,
           the_curves_pass_through_known_points, a_wall_vent_pools_the_cells_on_either_side,
           a_large_vent_serves_cells_up_to_six_steps_away, a_floor_drain_takes_liquid_from_cells_around_it,
           a_gas_generator_stops_on_its_fifth_tick_in_a_vacuum, air_is_breathable_with_enough_oxygen_and_little_poison,
           why_names_the_person_who_breathes, radiators_draw_in_the_order_of_the_pool,
           a_gas_generator_powers_a_world_from_its_start)
