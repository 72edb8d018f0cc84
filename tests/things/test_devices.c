// What each device does in one tick, against the rules worked out by hand.
#include "common/commands/target_commands.h"
#include "common/questions/inspect.h"
#include "tests/support/building.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#define RT (GAS_CONSTANT * ROOM_TEMPERATURE_K)
#define assert_reads(path, wanted) assert_near(scene_get(world, path), wanted, 1e-9)

// One room of air, and the device `it` among three networks of 100 L.
static World *bench(const char *device, const char *a_gas, const char *b_gas, const char *c_gas) {
    return world_of(formatted("rules: {heat: false}\n" // each device's own rule, without its waste heat
                              "rooms: [{name: hab, from: [0, 0, 0], to: [0, 0, 0], gas: air}]\n"
                              "pipes: [{name: a, volume: 100, gas: %s}, {name: b, volume: 100, gas: %s},\n"
                              "        {name: c, volume: 100, gas: %s}, {name: wide, volume: 1e6, gas: air}]\n"
                              "things: [{name: it, at: [0, 0, 0], type: %s}]\n",
                              a_gas, b_gas, c_gas, device));
}

static void finish(World *world) {
    ck_assert(world_ledger_error(world) < LEDGER_TOLERANCE);
    world_destroy(world);
}

#define A_TO_B ", input: a, output: b"
#define WET "{moles: {nitrogen: 10, water: 100}}"

static const struct {
    const char *device, *a_gas, *b_gas, *path;
    double wanted;
} one_tick[] = {
    {"volume_pump" A_TO_B ", logic: {On: 1, Setting: 4}", WET, "vacuum", "b.TotalMoles", 4.4},
    {"volume_pump" A_TO_B ", logic: {On: 1, Setting: 4}", "air", "vacuum", "mains.Demand", 80},
    {"volume_pump, input: a, logic: {On: 1, Setting: 4}", "air", "vacuum", "a.Pressure", 101.325},
    {"volume_pump, input: a, output: a, logic: {On: 1, Setting: 4}", "air", "vacuum", "a.Pressure", 101.325},
    {"volume_pump" A_TO_B ", logic: {Setting: 4}", "air", "vacuum", "b.Pressure", 0},
    {"volume_pump" A_TO_B ", cable: none, logic: {On: 1, Setting: 4}", "air", "vacuum", "b.Pressure", 0},
    {"pressure_regulator" A_TO_B ", logic: {On: 1, Setting: 5}", "air", "vacuum", "b.Pressure", 5},
    {"pressure_regulator" A_TO_B ", logic: {On: 1, Setting: 900}", "{pressure: 800}", "vacuum", "b.Pressure", 100},
    {"pressure_regulator" A_TO_B ", logic: {On: 1, Setting: 900}", "air", "{pressure: 500}", "b.Pressure", 510.1325},
    {"pressure_regulator" A_TO_B ", logic: {On: 1, Setting: 50}", "{pressure: 800}", "air", "b.Pressure", 101.325},
    {"pressure_regulator" A_TO_B ", logic: {On: 1, Setting: 900}", "vacuum", "air", "b.Pressure", 101.325},
    {"pressure_regulator" A_TO_B ", logic: {On: 1, Setting: 900}", WET, "vacuum", "b.RatioNitrogen", 1},
    {"back_pressure_regulator" A_TO_B ", logic: {On: 1, Setting: 100}", "air", "vacuum", "a.Pressure", 100},
    {"back_pressure_regulator" A_TO_B ", logic: {On: 1, Setting: 200}", "air", "vacuum", "b.Pressure", 0},
    {"valve" A_TO_B ", cable: none, logic: {On: 1}", WET, "vacuum", "b.TotalMoles", 55},
    {"valve" A_TO_B, WET, "vacuum", "b.TotalMoles", 0},
    {"digital_valve" A_TO_B ", logic: {On: 1}", "vacuum", WET, "a.TotalMoles", 55},
    {"digital_valve" A_TO_B ", cable: none, logic: {On: 1}", "vacuum", WET, "a.TotalMoles", 0},
    {"one_way_valve" A_TO_B, "{pressure: 300}", "{pressure: 100}", "b.Pressure", 200},
    {"one_way_valve" A_TO_B, "{pressure: 100}", "{pressure: 300}", "b.Pressure", 300},
    {"tank, pipe: a, volume: 300", WET, "vacuum", "it.TotalMoles", 82.5},
    {"tank, gas: air", "vacuum", "vacuum", "it.TotalMoles", 101.325 * 6000 / RT},
    {"tank, volume: 0.5, gas: air", "vacuum", "vacuum", "it.Pressure", 101.325},
    {"active_vent, pipe: wide, logic: {On: 1, PressureExternal: 500}", "air", "air", "hab.Pressure", 111.325},
    {"active_vent, pipe: wide, logic: {On: 1, PressureExternal: 105}", "air", "air", "hab.Pressure", 105},
    {"active_vent, pipe: a, logic: {On: 1, PressureExternal: 500, PressureInternal: 60}", "air", "air", "a.Pressure",
     60},
    {"active_vent, pipe: a, logic: {On: 1, PressureExternal: 500}", WET, "air", "hab.VolumeOfLiquid", 1.8 * 10 / 110},
    {"active_vent, pipe: a, logic: {On: 1, Mode: 1}", "vacuum", "air", "it.PressureOutput", 800},
    {"active_vent, pipe: a, logic: {On: 1, Mode: 1, PressureExternal: 99}", "vacuum", "air", "hab.Pressure", 99},
    {"active_vent, pipe: a, logic: {On: 1, Mode: 1, PressureInternal: 70}", "vacuum", "air", "a.Pressure", 70},
    {"active_vent, logic: {On: 1, Mode: 1}", "air", "air", "hab.Pressure", 101.325},
    {"gas_sensor", "air", "air", "it.RatioOxygen", 0.21},
    {"pipe_analyzer, pipe: a", WET, "air", "it.VolumeOfLiquid", 1.8},
    {"pipe_analyzer, pipe: a", WET, "air", "it.Volume", 100},
    {"pipe_analyzer, pipe: a, logic: {On: 0}", WET, "air", "it.Temperature", -1},
    {"pipe_analyzer, pipe: a, cable: none", WET, "air", "it.Pressure", -1},
    {"gas_mixer, logic: {Setting: 30}", "air", "air", "it.Ratio", 0.3},
    {"pressure_regulator", "air", "air", "it.Maximum", 60795},
};

START_TEST(each_device_follows_its_rule) {
    for (size_t i = 0; i < COUNT_OF(one_tick); i++) {
        World *world = bench(one_tick[i].device, one_tick[i].a_gas, one_tick[i].b_gas, "vacuum");
        scene_run(world, 1);
        const double found = scene_get(world, one_tick[i].path);
        ck_assert_msg(fabs(found - one_tick[i].wanted) < 1e-8, "%s: %s is %.12g", one_tick[i].device, one_tick[i].path,
                      found);
        finish(world);
    }
}
END_TEST

START_TEST(a_mixer_keeps_its_blend_when_an_input_runs_short) {
    const char *mixer = "gas_mixer, input: a, input2: b, output: c, logic: {On: 1, Setting: 25}";
    World *world = bench(mixer, "{mix: {methane: 1}}", "{pressure: 10, mix: {oxygen: 1}}", "vacuum");
    scene_run(world, 1);
    assert_reads("c.Pressure", 10.1325);
    scene_run(world, 3);
    assert_reads("b.TotalMoles", 0);
    assert_reads("c.RatioMethane", 0.25);
    scene_set(world, "it.Setting", 100); // the empty input is no longer wanted
    scene_run(world, 1);
    assert_reads("c.Pressure", 10 / 0.75 + 10.1325);
    finish(world);
}
END_TEST

START_TEST(filtration_splits_its_input_by_species) {
    const char *unit = "filtration, input: a, output: b, waste: c, filters: [oxygen], logic: {On: 1}";
    World *world = bench(unit, "{pressure: 6179.5}", "vacuum", "{pressure: 100, mix: {nitrogen: 1}}");
    scene_run(world, 1);
    const double moved_kpa = (1000 + 1926.5) * 10 / 100;
    assert_reads("it.PressureInput", 6179.5 - moved_kpa);
    assert_reads("it.PressureOutput", 0.21 * moved_kpa);
    assert_reads("it.PressureOutput2", 100 + 0.79 * moved_kpa);
    assert_reads("it.RatioOxygenOutput", 1);
    scene_set(world, "it.Mode", 0);
    scene_run(world, 1);
    assert_reads("it.PressureInput", 6179.5 - moved_kpa);
    finish(world);
}
END_TEST

START_TEST(a_heater_needs_gas_that_is_not_too_hot) {
    const struct {
        double moles, temperature_k, rise_k;
    } rooms[] = {{100, 300, 1000 / (100 * 20.6)}, {20, 300, 0}, {100, 2501, 0}};
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        World *world = world_of(
            formatted("rooms: [{name: hab, cells: [[0, 0, 0]], gas: {moles: {nitrogen: %g}, temperature: %g}}]\n"
                      "things: [{type: wall_heater, at: [0, 0, 0], logic: {On: 1}}]",
                      rooms[i].moles, rooms[i].temperature_k));
        scene_run(world, 1);
        assert_reads("hab.Temperature", rooms[i].temperature_k + rooms[i].rise_k);
        finish(world);
    }
}
END_TEST

START_TEST(only_a_change_of_mode_resets_a_vents_limits) {
    World *world = bench("active_vent, logic: {PressureExternal: 7, PressureInternal: 8}", "air", "air", "air");
    const double steps[][3] = {{0, 7, 8}, {1, 0, 50662.5}, {0.9, 101.325, 0}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        scene_set(world, "it.Mode", steps[i][0]);
        assert_reads("it.PressureExternal", steps[i][1]);
        assert_reads("it.PressureInternal", steps[i][2]);
    }
    finish(world);
}
END_TEST

static void press(World *world, const char *name) {
    assert_accepted(target_press(world, scene_target(world, name), &error));
}

START_TEST(every_chip_sees_a_press_and_a_lock_stops_only_presses) {
    World *world = world_of("things:\n"
                            "- {name: counter, type: ic_housing, at: [0, 0, 0], pins: {d0: button},\n"
                            "   source: \"l r1 d0 Setting\\nadd r0 r0 r1\\nyield\\nj 0\"}\n"
                            "- {name: button, type: button, at: [0, 0, 0]}\n"
                            "- {name: lever, type: lever, at: [0, 0, 0]}\n"
                            "- {name: presser, type: ic_housing, at: [0, 0, 0], pins: {d0: button, d1: lever},\n"
                            "   source: \"sleep 3\\ns d0 Activate 1\\ns d1 Open 0\"}\n");
    press(world, "button");
    press(world, "lever");
    assert_reads("button.Activate", 1);
    scene_run(world, 1);
    assert_reads("button.Activate", 0);
    scene_set(world, "button.Lock", 1);
    scene_set(world, "lever.Lock", 1);
    press(world, "button");
    press(world, "lever");
    scene_run(world, 2);
    assert_reads("counter.r0", 1);
    assert_reads("lever.Setting", 1);
    scene_run(world, 9);
    assert_reads("counter.r0", 2);
    assert_reads("lever.Setting", 0);
    finish(world);
}
END_TEST

START_TEST(a_generic_device_holds_just_what_it_lists) {
    World *world = bench("generic, prefab: a, logic: {Pressure: 3, On: 7, Mode: 12}", "air", "air", "air");
    scene_set(world, "it.Pressure", -2.5);
    assert_reads("it.Pressure", -2.5);
    assert_reads("it.On", 1);
    assert_reads("it.PrefabHash", -390611389);
    FieldValue values[FIELD_COUNT];
    ck_assert_uint_eq(target_inspect(world, scene_target(world, "it"), values), 6);
    ck_assert(!target_set(world, scene_target(world, "it"), FIELD_Setting, 1, NULL));
    const Field refused[] = {FIELD_None, FIELD_PrefabHash, FIELD_Health, (Field)159, (Field)9999};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        Bytes saved = {0};
        put_whole(&saved, refused[i]);
        put_double(&saved, 0);
        ByteReader in = reader_of(saved.items, saved.count);
        Thing *generic = thing_at(&world->things, scene_target(world, "it").index);
        ck_assert(!type_find_member(&generic_type, "fields")->hooks->take(&(MemberReader){.in = &in}, generic));
        list_free(&saved);
    }
    finish(world);
}
END_TEST

START_TEST(draining_to_zero_leaves_no_speck) {
    const char *const drains[] = {"active_vent, pipe: a, logic: {On: 1, PressureExternal: 500}",
                                  "back_pressure_regulator" A_TO_B ", logic: {On: 1}"};
    for (int i = 0; i < 100; i++) {
        const char *gas = formatted("{pressure: %g, temperature: %d}", 1 + i * 0.07, 200 + i);
        World *world = bench(drains[i % 2], gas, "vacuum", "vacuum");
        scene_run(world, 1);
        ck_assert_double_eq(scene_get(world, "a.TotalMoles"), 0);
        ck_assert_double_eq(scene_get(world, "a.Temperature"), 0);
        finish(world);
    }
}
END_TEST

START_TEST(a_tank_or_crew_module_takes_gas_as_itself_and_not_as_its_cell) {
    World *world = world_of("planet: europa\n"
                            "cells: [{at: [0, 500, 0], volume: 1000}]\n"
                            "things: [{name: store, type: tank, at: [0, 500, 0], volume: 4000, gas: planet},\n"
                            "         {name: cabin, type: crew_module, at: [0, 500, 0], gas: planet}]\n");
    assert_reads("store.TotalMoles", 170);
    assert_accepted(target_inject(world, scene_target(world, "cell/0/500/0"), &(GasSpec){.kind = GAS_PLANET}, &error));
    assert_reads("cabin.TotalMoles", 680);
    finish(world);
}
END_TEST

TEST_SUITE("devices", each_device_follows_its_rule, draining_to_zero_leaves_no_speck,
           a_tank_or_crew_module_takes_gas_as_itself_and_not_as_its_cell,
           a_mixer_keeps_its_blend_when_an_input_runs_short, filtration_splits_its_input_by_species,
           a_heater_needs_gas_that_is_not_too_hot, only_a_change_of_mode_resets_a_vents_limits,
           every_chip_sees_a_press_and_a_lock_stops_only_presses, a_generic_device_holds_just_what_it_lists)
