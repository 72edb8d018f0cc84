// Devices' ports and settings, names, and what scripts need.
#include "tests/import/saves.h"

#include <zlib.h>

#define ON STATES(STATE("OnOff", 1))

static void add_housing(Sketch *sketch, const char *label, const char *pins, const char *source) {
    const int housing = add_thing(sketch, "StructureCircuitHousing", 0, 1, 1, 1,
                                  formatted(TAG("CustomName", "%s") ON "%s", label, pins));
    add_thing(sketch, "ItemIntegratedCircuit10", -2, 1, 1, 1,
              formatted(TAG("ParentReferenceId", "%d") TAG("SourceCode", "%s"), housing, source));
}

START_TEST(ports_turn_with_their_device) {
    static const char *const devices[][3] = {
        {"StructureVolumePump", FACING_PLUS_X, "input: pipe-1, output: pipe-2"},
        {"StructurePressureRegulator", FACING_MINUS_X, "input: pipe-2, output: pipe-1"},
        {"StructurePipeOneWayValve", FACING_PLUS_X, "input: pipe-2, output: pipe-1"},
        {"StructureGasMixer", FACING_MINUS_X, "input: pipe-2, input2: pipe-3, output: pipe-1"},
        {"StructureActiveVent", ROTATION(0, 0, 0.7071068, 0.7071068), "pipe: pipe-1"},
        {"StructureDigitalValve", "", "id: 1004, input: pipe-3,"},
        {"StructureVolumePumpMirrored", FACING_PLUS_X, "Mirrored, at: [0, 0, 0], id: 1004, forward"},
    };
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        Sketch sketch = {0};
        add_pipe(&sketch, JUNCTION, 1, 1.5, 1, 1, "");
        add_pipe(&sketch, JUNCTION, 2, 0.5, 1, 1, "");
        add_pipe(&sketch, JUNCTION, 3, 1, 1, 1.5, "");
        add_thing(&sketch, devices[i][0], 0, 1, 1, 1, devices[i][1]);
        assert_contains(import_sketch(&sketch).world, devices[i][2]);
    }
}
END_TEST

START_TEST(a_long_pipe_reaches_a_port_and_a_passing_one_does_not) {
    Sketch sketch = {0};
    add_pipe(&sketch, "StructurePipeStraight5", 1, 1, 1, 3.5, "");
    add_pipe(&sketch, "StructurePipeStraight", 2, 1, 1, 0.5, FACING_PLUS_X);
    add_thing(&sketch, "StructureValve", 0, 1, 1, 1, "");
    const Imported base = import_sketch(&sketch);
    assert_contains(base.world, "id: 1003, input: pipe-1, f");
    assert_contains(base.report, "no pipe was found:\n    valve-1003 at [0, 0, 0]");
}
END_TEST

START_TEST(a_big_tank_joins_the_only_network_with_its_gas) {
    for (int twin = 0; twin < 2; twin++) {
        Sketch sketch = {0};
        add_atmosphere(&sketch,
                       formatted(TAG("ThingReferenceId", "%d"), add_thing(&sketch, "StructureTankBig", 0, 1, 0, 1, "")),
                       500, AIR);
        for (int network = 1; network <= 2; network++) {
            add_pipe(&sketch, "StructurePipeStraight", network, 1, 0, 4 * network - 5, "");
            add_atmosphere(&sketch, formatted(TAG("NetworkReferenceId", "%d"), network),
                           network == 2 || twin ? 500 : 50, AIR);
        }
        assert_contains(import_sketch(&sketch).world, twin ? "id: 1001, volume: 500" : "pipe: pipe-2, volume: 500");
    }
}
END_TEST

START_TEST(settings_and_filters_arrive) {
    Sketch sketch = {0};
    add_thing(&sketch, "StructureActiveVent", 0, 1, 1, 1,
              TAG("CustomName", "vent") TAG("ExternalPressure", "12") TAG("InternalPressure", "3400")
                  STATES(STATE("Mode", 1) STATE("OnOff", 1) STATE("Powered", 0)));
    const int unit = add_thing(&sketch, "StructureFiltration", 2, 5, 0, 1, ON);
    static const char *const filters[][2] = {{"VolatilesM", "5"}, {"WaterInfinite", "100"}, {"Oxygen", "0"}};
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        add_thing(&sketch, formatted("ItemGasFilter%s", filters[i][0]), -2, 5, 0, 1,
                  formatted(TAG("ParentReferenceId", "%d") TAG("ParentSlotId", "%zu") TAG("Quantity", "%s"), unit, i,
                            filters[i][1]));
    const Imported base = import_sketch(&sketch);
    ck_assert_double_eq(value_after(base.path, 0, "vent.PressureExternal"), 12);
    ck_assert_double_eq(value_after(base.path, 0, "vent.PressureInternal"), 3400);
    ck_assert_double_eq(value_after(base.path, 0, "filtration-1002/slot/0.Quantity"), 5);
    assert_contains(base.world, "ItemGasFilterWaterInfinite");
    assert_lacks(base.world, "ItemGasFilterOxygen"); // in the chip's slot
    assert_contains(base.report, "without power:\n    vent at [0, 0, 0]\n");
}
END_TEST

START_TEST(a_burst_pipe_is_a_route) {
    Sketch sketch = cabin();
    add_thing(&sketch, "StructureWallIron", 1, 2, 1, 1, "");
    add_pipe(&sketch, "StructurePassiveVent", 7, 2, 1, 1, FACING_MINUS_X TAG("IsBurst", "None"));
    add_pipe(&sketch, JUNCTION, 7, 5, 1, 1, TAG("IsBurst", "Pressure"));
    add_pipe(&sketch, JUNCTION, 7, 7, 1, 1, TAG("IsBurst", "false"));
    const char *why = why_after(import_sketch(&sketch).path, 5, "room-1");
    assert_contains(why, "burst-pipe-1008");
    assert_lacks(why, "-1009");
}
END_TEST

START_TEST(any_label_keeps_its_hash) {
    static const char *const labels[][3] = {
        {"Main Hall", "Main Hall", "main-hall"},
        {"main hall!", "main hall!", "main-hall-1002"},
        {"World", "World", "world-1003"},
        {"&lt;color=red&gt;No: \"1\" \\ #", "<color=red>No: \"1\" \\ #", "no-1"},
        {"\xD0\xA8&#x85;&#x2028;&#xFEFF;&#x7F;&#9;&#13;\n", "\xD0\xA8\xC2\x85\xE2\x80\xA8\xEF\xBB\xBF\x7F\t\r\n",
         "gas-sensor-1005"},
        {"gas sensor 1005", "gas sensor 1005", "gas-sensor-1005-1006"},
        {"K&#xFC;hl Tu&#x308;r", "K\xC3\xBChl Tu\xCC\x88r", "kuhl-tur"},
    };
    Sketch sketch = {0};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        add_thing(&sketch, "StructureGasSensor", 0, 1, 1, 1, formatted(TAG("CustomName", "%s"), labels[i][0]));
    const Imported base = import_sketch(&sketch);
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        ck_assert_double_eq(value_after(base.path, 0, formatted("%s.NameHash", labels[i][2])),
                            (int32_t)crc32_z(0, (const Bytef *)labels[i][1], strlen(labels[i][1])));
}
END_TEST

START_TEST(pins_ids_batches_and_names_still_work) {
    Sketch sketch = cabin();
    const int battery = add_thing(&sketch, "ModBattery", 2, 9, 1, 1, ON TAG("PowerStored", "1"));
    const int dial = add_thing(&sketch, "StructureLogicDial", 0, 9, 1, 1, TAG("Setting", "20"));
    add_thing(&sketch, "StructureSatelliteDish", 1, 9, 1, 1, TAG("Vertical", "100"));
    add_thing(&sketch, "StructureSatelliteDish", 1, 9, 1, 3, TAG("Vertical", "200"));
    add_thing(&sketch, "StructureLogicMemory", 0, 9, 1, 1, TAG("CustomName", "Target Pressure") TAG("Setting", "4000"));
    add_thing(&sketch, "StructureLogicMemory", 0, 9, 1, 1, TAG("Setting", "50000"));
    add_thing(&sketch, "StructureStorageLocker", 4, 9, 1, 1, ON);
    add_housing(&sketch, "Sum", formatted(TAG("DeviceIDs", "0") TAG("DeviceIDs", "%d") TAG("DeviceIDs", "99"), battery),
                formatted("  l r0 d1 Charge&#13;\nl r1 d1 Ratio\nld r1 $%X Setting\nadd r0 r0 r1\n\n"
                          "lb r1 HASH(\"StructureSatelliteDish\") Vertical Sum\nadd r0 r0 r1\n"
                          "lbn r1 HASH(\"StructureLogicMemory\") HASH(\"Target Pressure\") Setting Sum\nadd r0 r0 r1\n"
                          "lbn r1 HASH(\"StructureLogicMemory\") HASH(\"Logic Memory\") Setting Sum\nadd r0 r0 r1\n"
                          "s db Setting r0 # HASH(\"StructureStorageLocker\")\n",
                          dial));
    const Imported base = import_sketch(&sketch);
    ck_assert_double_eq(value_after(base.path, 2, "sum.Setting"), 54321);
    assert_lacks(base.world, "prefab: StructureStorageLocker");
    assert_contains(base.report, "lockers, signs, chutes and the like: 1;");
    assert_contains(base.report, "their devices are not in the save:\n    sum");
}
END_TEST

START_TEST(a_script_that_does_not_load_is_kept_as_a_comment) {
    Sketch sketch = {0};
    add_housing(&sketch, "Typo", "", "mvoe r0 1\n\nyield&#x2028;things: 1\n");
    add_housing(&sketch, "Long", "", formatted("yield%70000s", ""));
    add_housing(&sketch, "Fine", "", "  s db Setting 3\n\n\t# the end");
    const Imported base = import_sketch(&sketch);
    assert_contains(base.world, "  # mvoe r0 1\n");
    assert_contains(base.report, "kept as comments:\n    typo at [0, 0, 0], long at");
    ck_assert_double_eq(value_after(base.path, 2, "fine.Setting"), 3);
}
END_TEST

START_TEST(the_guide_finds_both_leaks) {
    const Imported base = import_path(OUTPOST);
    for (const char *const *part = ARGUMENTS("hab-vent", "dump-valve", "passive-vent-303", "outdoors"); *part; part++)
        assert_contains(why_after(base.path, 20, "room-1"), *part);
    assert_contains(why_after(base.path, 2, "room-2"), "unfinished window");
    ck_assert_double_eq(value_after(base.path, 400, "low-pressure.On"), 1);
    const char *mended =
        write_temp_file("mended.yaml", formatted("%s\nevents:\n  - {tick: 0, set: [dump-valve.On, 0]}\n"
                                                 "  - {tick: 0, set: [face/5/0/1/+x.BuildState, 2]}\n",
                                                 base.world));
    ck_assert_double_gt(value_after(mended, 1000, "room-1.Pressure"), 95.9);
    ck_assert_double_gt(value_after(mended, 1000, "room-2.Pressure"), 79.9);
}
END_TEST

START_TEST(a_script_reads_the_slots_of_a_stand_in) {
    Sketch sketch = {0};
    const int furnace = add_thing(&sketch, "StructureArcFurnace", 0, 1, 1, 1, "");
    add_item(&sketch, "ItemIronOre", furnace, TAG("Quantity", "7"));
    add_housing(&sketch, "Stock", formatted(TAG("DeviceIDs", "%d"), furnace), "ls r0 d0 0 Quantity\ns db Setting r0");
    ck_assert_double_eq(value_after(import_sketch(&sketch).path, 3, "stock.Setting"), 7);
}
END_TEST

START_TEST(a_small_tank_joins_a_pipe_with_its_gas_at_an_unusual_place) {
    for (int is_level = 0; is_level < 2; is_level++) {
        Sketch sketch = {0};
        const int tank = add_thing(&sketch, "StructureTankSmall", 0, 1, 0, 1, "");
        add_atmosphere(&sketch, formatted(TAG("ThingReferenceId", "%d"), tank), 500, AIR);
        add_pipe(&sketch, "StructurePipeStraight", 1, 1, 0, 2, "");
        fill_network(&sketch, 1, is_level ? 500 : 50, AIR);
        assert_contains(import_sketch(&sketch).world, is_level ? "pipe: pipe-1, volume: 500" : "id: 1001, volume: 500");
    }
}
END_TEST

TEST_SUITE("import devices", ports_turn_with_their_device, a_long_pipe_reaches_a_port_and_a_passing_one_does_not,
           a_big_tank_joins_the_only_network_with_its_gas, settings_and_filters_arrive, a_burst_pipe_is_a_route,
           any_label_keeps_its_hash, pins_ids_batches_and_names_still_work,
           a_script_that_does_not_load_is_kept_as_a_comment, the_guide_finds_both_leaks,
           a_script_reads_the_slots_of_a_stand_in, a_small_tank_joins_a_pipe_with_its_gas_at_an_unusual_place)
