// Ports that no table places, pieces of pipe, and networks with a device that is not simulated.
#include "tests/import/saves.h"
#include "tests/support/served.h"

#define PUMPING RUNNING TAG("OutputSetting", "10")

START_TEST(loose_ends_go_to_ports_by_their_kind_of_pipe) {
    for (int liquid_side = -1; liquid_side <= 1; liquid_side += 2) {
        Sketch sketch = {0};
        add_pipe(&sketch, "StructurePipeLiquidStraight", 1, 1, 1, 1 + 0.5 * liquid_side, "");
        add_pipe(&sketch, "StructurePipeStraight", 2, 1, 1, 1 - 0.5 * liquid_side, "");
        add_pipe(&sketch, "StructurePipeStraight", 3, 1.5, 1, 1, ""); // it only passes by
        add_thing(&sketch, "StructurePurgeValve", 0, 1, 1, 1, "");
        const Imported base = import_sketch(&sketch);
        assert_contains(base.world, "input: pipe-1, output: pipe-2");
        assert_contains(base.report, "pipes that end beside them");
    }
}
END_TEST

START_TEST(a_loose_end_goes_to_the_nearest_device_that_needs_one) {
    Sketch sketch = {0};
    add_pipe(&sketch, "StructurePipeStraight", 1, 1, 1, 1, "");
    add_pipe(&sketch, JUNCTION, 1, 1, 1, 0.5, "");
    add_thing(&sketch, "StructurePoweredVent", 0, 1, 1, 2.5, NAMED("far"));
    add_thing(&sketch, "StructurePoweredVent", 0, 1, 1, 2, NAMED("near"));
    const Imported base = import_sketch(&sketch);
    assert_contains(base.report, "beside them:\n    near at [0, 0, 1] on pipe-1\n");
    assert_contains(base.report, "no pipe was found:\n    far at");
}
END_TEST

START_TEST(a_generator_takes_its_input_from_the_pipe_that_holds_fuel) {
    for (int fuel = 1; fuel <= 2; fuel++) {
        Sketch sketch = {0};
        add_pipe(&sketch, "StructurePipeStraight", 1, 1, 1, 0, "");
        add_pipe(&sketch, "StructurePipeStraight", 2, 1, 1, 2, "");
        fill_network(&sketch, fuel, 10, TAG("Volatiles", "2") TAG("Oxygen", "1") TAG("Energy", "18000"));
        add_thing(&sketch, "StructureGasGenerator", 0, 1, 1, 1, "");
        assert_contains(import_sketch(&sketch).world, formatted("input: pipe-%d, output: pipe-%d", fuel, 3 - fuel));
    }
}
END_TEST

// pipe-1, full of air, is pumped into pipe-2, which a valve joins to pipe-3. The device stands at the end of that.
static const char *save_with(const char *prefab, const char *states) {
    Sketch sketch = {0};
    add_pipe(&sketch, "StructurePipeStraight", 1, 1, 1, 5.5, "");
    fill_network(&sketch, 1, 1000, AIR);
    add_thing(&sketch, "StructureVolumePump", 0, 1, 1, 5, PUMPING NAMED("pump"));
    add_pipe(&sketch, "StructurePipeStraight", 2, 1, 1, 4.5, "");
    add_thing(&sketch, "StructureValve", 0, 1, 1, 4, STATES(STATE("OnOff", 1)));
    add_pipe(&sketch, "StructurePipeStraight", 3, 1, 1, 3.5, "");
    add_thing(&sketch, prefab, 0, 1, 1, 3, formatted(NAMED("odd") TAG("OutputSetting", "50") "%s", states));
    return write_temp_file("world.xml", sketch_xml(&sketch));
}

START_TEST(what_is_left_out_is_named_with_its_network_everywhere) {
    static const char *const devices[][2] = {
        {"StructureStirlingEngine", "odd (StructureStirlingEngine), on pipe-3, is not simulated"},
        {"ModCompressor", "odd (ModCompressor), on pipe-3, is not simulated"},
        {"ModVolumePump", "odd (ModVolumePump), on pipe-3, is left unconnected"},
    };
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        const char *save = save_with(devices[i][0], RUNNING);
        const Imported base = import_path(save);
        ck_assert_msg(strstr(base.report, "Not as in the game") == base.report, "%s", base.report);
        assert_contains(base.report, "odd at [0, 0, 1] on pipe-3");
        assert_contains(base.world, devices[i][1]);
        assert_contains(notices_after(base.path, 1), devices[i][1]);
        assert_contains(notices_after(save, 1), devices[i][1]);
        assert_contains(run_program(ATMOSD, "check", save, "--json").out, devices[i][1]);

        assert_contains(notices_after(save, 1), "pump (StructureVolumePump), on pipe-2, is cut off");
        ck_assert_double_eq(value_after(save, 100, "pipe-3.TotalMoles"), 0);
    }
}
END_TEST

START_TEST(a_server_names_it_too) {
    Served served = serve_world(save_with("ModCompressor", RUNNING), "--paused");
    assert_contains(served_stop(&served).err, "on pipe-3, is not simulated");
}
END_TEST

START_TEST(a_dead_end_that_the_game_has_is_still_filled) {
    static const char *const devices[][2] = {{"StructureStirlingEngine", STATES(STATE("OnOff", 0))},
                                             {"StructureSuitStorage", RUNNING}};
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        const char *save = save_with(devices[i][0], devices[i][1]);
        assert_contains(notices_after(save, 1), "on pipe-3, is not simulated");
        ck_assert_double_gt(value_after(save, 10, "pipe-3.TotalMoles"), 10);
    }
}
END_TEST

START_TEST(the_report_gives_doubts_and_places_as_data) {
    const char *save = save_with("ModCompressor", RUNNING);
    json_t *report = parse_json(run_program(ATMOSD, "import", save, "-o", temp_path("w.yaml"), "--json").out);
    const char *code, *weight, *name, *network;
    double z, pipe_z, ignored;
    ck_assert_int_eq(json_unpack(report, "{s[{ss ss ss ss s[FFF]}] s{s[FFF]}}", "guesses", "code", &code, "weight",
                                 &weight, "name", &name, "network", &network, "position", &ignored, &ignored, &z,
                                 "positions", "pipe-3", &ignored, &ignored, &pipe_z),
                     0);
    ck_assert_str_eq(formatted("%s %s %s %s %g %g", code, weight, name, network, z, pipe_z),
                     "not_simulated notice odd pipe-3 3 3.5");
    json_decref(report);
}
END_TEST

START_TEST(pieces_keep_their_insulation_and_damage) {
    for (int is_insulated = 0; is_insulated < 2; is_insulated++) {
        Sketch sketch = cabin();
        add_pipe(&sketch, is_insulated ? "StructureInsulatedPipeStraight" : "StructurePipeStraight", 1, 1, 1.5, 1,
                 NAMED("worn") TAG("DamageState", TAG("Brute", "30")));
        fill_network(&sketch, 1, 10, TAG("Nitrogen", "1") TAG("Energy", "8240"));
        const Imported base = import_sketch(&sketch);
        assert_contains(base.world, "offset: [0, 0.5, 0]");
        ck_assert_double_eq(value_after(base.path, 0, "worn.Health"), 70);
        ck_assert((value_after(base.path, 50, "pipe-1.Temperature") < 399) == !is_insulated);
    }
}
END_TEST

START_TEST(a_canister_keeps_its_gas_in_its_holder) {
    Sketch sketch = {0};
    add_pipe(&sketch, "StructurePipeStraight", 1, 1, 1, 1.5, "");
    const int storage = add_thing(&sketch, "StructureGasTankStorage", 0, 1, 1, 1, "");
    add_atmosphere(&sketch,
                   formatted(TAG("ThingReferenceId", "%d"), add_item(&sketch, "ItemGasCanisterEmpty", storage, "")), 64,
                   AIR);
    assert_near(value_after(import_sketch(&sketch).path, 1, "pipe-1.TotalMoles"), 300.0 * 10 / 74, 1e-6);
}
END_TEST

START_TEST(devices_act_in_the_order_of_their_build_of_the_game) {
    for (int is_new = 0; is_new < 2; is_new++) {
        Sketch sketch = {.head = is_new ? TAG("GameVersion", "0.2.6100.1") : TAG("GameVersion", "0.2.5499.1")};
        for (int i = 0; i < 3; i++) add_pipe(&sketch, "StructurePipeStraight", i + 1, 1, 1, 5.5 - i, "");
        fill_network(&sketch, 1, 1000, AIR);
        fill_network(&sketch, 2, 10, TAG("Nitrogen", "3") TAG("Energy", "18540"));
        add_thing(&sketch, "StructureVolumePump", 0, 1, 1, 5, PUMPING);
        add_thing(&sketch, "StructureVolumePump", 0, 1, 1, 4, PUMPING);
        ck_assert((value_after(import_sketch(&sketch).path, 5, "pipe-2.TotalMoles") < 1e-3) == is_new);
    }
}
END_TEST

// A pump feeds pipe-2 from pipe-1, and a device with a higher id leads on to pipe-3.
START_TEST(the_gas_of_an_old_save_shows_which_device_acted_last) {
    static const struct {
        const char *prefab, *between;
        double share_between; // of what has left pipe-1
    } cases[] = {{"StructureVolumePump", "", 0},
                 {"StructureValve", TAG("Nitrogen", "1e-4") TAG("Energy", "0.618"), 0.5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Sketch sketch = {.head = TAG("GameVersion", "0.2.4258.1")};
        for (int n = 0; n < 3; n++) add_pipe(&sketch, "StructurePipeStraight", n + 1, 1, 1, 5.5 - n, "");
        fill_network(&sketch, 1, 1000, AIR);
        for (int n = 2; n <= 3; n++) fill_network(&sketch, n, 10, cases[i].between);
        add_thing(&sketch, "StructureVolumePump", 0, 1, 1, 5, PUMPING);
        add_thing(&sketch, cases[i].prefab, 0, 1, 1, 4, PUMPING);
        ck_assert_double_eq_tol(value_after(import_sketch(&sketch).path, 1, "pipe-2.TotalMoles"),
                                3 * cases[i].share_between, 1e-3);
    }
}
END_TEST

START_TEST(a_loop_at_a_dead_end_keeps_running) {
    Sketch sketch = {0};
    for (int x = 1; x <= 3; x += 2) {
        add_pipe(&sketch, "StructurePipeStraight", x == 1 ? 1 : 2, x, 1, 5.5, "");
        add_pipe(&sketch, "StructurePipeStraight", x == 1 ? 2 : 1, x, 1, 4.5, "");
        add_thing(&sketch, "StructureVolumePump", 0, x, 1, 5, PUMPING);
    }
    add_thing(&sketch, "StructureStirlingEngine", 0, 1, 1, 6, RUNNING);
    const Imported base = import_sketch(&sketch);
    assert_contains(base.world, "on pipe-1, is not simulated");
    assert_lacks(base.world, "is cut off");
}
END_TEST

START_TEST(a_connector_adds_its_own_volume_and_not_its_tanks) {
    Sketch sketch = {0};
    const int connector = add_thing(&sketch, "StructureTankConnector", 0, 1, 1, 1, TAG("PipeNetworkId", "1"));
    add_atmosphere(&sketch,
                   formatted(TAG("ThingReferenceId", "%d"), add_item(&sketch, "DynamicGasTankAdvanced", connector, "")),
                   790, AIR);
    assert_near(value_after(import_sketch(&sketch).path, 1, "pipe-1.TotalMoles"), 300.0 * 100 / 890, 1e-6);
}
END_TEST

TEST_SUITE("import pipes", a_server_names_it_too, the_gas_of_an_old_save_shows_which_device_acted_last,
           a_loop_at_a_dead_end_keeps_running, a_connector_adds_its_own_volume_and_not_its_tanks,
           a_generator_takes_its_input_from_the_pipe_that_holds_fuel, loose_ends_go_to_ports_by_their_kind_of_pipe,
           a_loose_end_goes_to_the_nearest_device_that_needs_one, what_is_left_out_is_named_with_its_network_everywhere,
           a_dead_end_that_the_game_has_is_still_filled, the_report_gives_doubts_and_places_as_data,
           pieces_keep_their_insulation_and_damage, a_canister_keeps_its_gas_in_its_holder,
           devices_act_in_the_order_of_their_build_of_the_game)
