// Cable networks, and the chips, logic units and consoles on them.
#include "tests/import/saves.h"

#define STARVED STATES(STATE("OnOff", 1) STATE("Powered", 0))
#define ID(tag) TAG(tag, "%d")

// A junction, which has an end on every side.
static void add_cable(Sketch *sketch, int network, double x, double y, double z) {
    add_thing(sketch, "StructureCableJunction6", 0, x, y, z, formatted(ID("CableNetworkId"), network));
}

// It feeds `network`.
static void add_battery(Sketch *sketch, int network, const char *joules) {
    add_thing(sketch, "StructureBattery", 2, 20, 0, 0,
              formatted(RUNNING NAMED("battery") TAG("PowerStored", "%s"), joules));
    add_cable(sketch, network, 20.5, 0, -0.5);
}

// For prefabs with a port below them, and perhaps one above.
static int add_wired(Sketch *sketch, const char *prefab, int network, double x, const char *more) {
    add_cable(sketch, network, x, 0.5, 1);
    add_cable(sketch, network, x, 1.5, 1);
    add_cable(sketch, network, x - 0.5, 1, 1);
    return add_thing(sketch, prefab, 0, x, 1, 1, more);
}

START_TEST(a_battery_runs_its_network_until_it_is_empty) {
    Sketch sketch = {0};
    add_battery(&sketch, 1, "2000");
    add_wired(&sketch, "StructureWallLight", 1, 1, RUNNING NAMED("lit"));
    add_wired(&sketch, "StructureWallLight", 2, 5, STARVED NAMED("dark"));
    const Imported base = import_sketch(&sketch);
    ck_assert_double_eq(value_after(base.path, 5, "lit.Power"), 1);
    ck_assert_double_eq(value_after(base.path, 100, "lit.Power"), 0);
    for (int ticks = 0; ticks < 6; ticks += 5) ck_assert_double_eq(value_after(base.path, ticks, "dark.Power"), 0);
    assert_contains(base.report, "without power:\n    dark at");
}
END_TEST

START_TEST(what_was_running_is_not_stopped_by_wiring_that_was_not_traced) {
    Sketch sketch = {0};
    add_wired(&sketch, "StructureWallLight", 1, 1, RUNNING NAMED("sourceless"));
    add_thing(&sketch, "StructureWallLight", 0, 9, 1, 1, RUNNING NAMED("wireless"));
    add_thing(&sketch, "StructureWallLight", 0, 15, 1, 1, STARVED NAMED("dark"));
    const Imported base = import_sketch(&sketch);
    ck_assert_double_eq(value_after(base.path, 20, "sourceless.Power"), 1);
    ck_assert_double_eq(value_after(base.path, 20, "wireless.Power"), 1);
    ck_assert_double_eq(value_after(base.path, 20, "dark.Power"), 0);
    assert_contains(notices_after(base.path, 1), "cable-1 has endless power");
    assert_contains(base.report, "could not be traced:\n    wireless at [4, 0, 0]\n");
}
END_TEST

START_TEST(a_source_that_we_lack_is_named) {
    Sketch sketch = {0};
    add_battery(&sketch, 1, "0");
    add_wired(&sketch, "StructureWallLight", 1, 1, RUNNING NAMED("lit"));
    add_thing(&sketch, "StructureCableStraight", 0, 9, 1, 2, TAG("CableNetworkId", "1"));
    add_thing(&sketch, "StructureStirlingEngine", 0, 9, 1, 1, RUNNING NAMED("engine"));
    add_thing(&sketch, "StructureSolarPanel1x5", 0, 40, 1, 1, NAMED("panel"));
    const Imported base = import_sketch(&sketch);
    ck_assert_double_eq(value_after(base.path, 20, "lit.Power"), 1);
    assert_contains(base.world, "engine (StructureStirlingEngine), on cable-1, is not simulated");
    assert_contains(base.world, "panel (StructureSolarPanel1x5) is left unconnected");
}
END_TEST

START_TEST(a_prefab_with_no_known_port_takes_the_cable_that_points_at_it) {
    for (int points_at_it = 0; points_at_it < 2; points_at_it++) {
        Sketch sketch = {0};
        add_battery(&sketch, 1, "1e6");
        add_thing(&sketch, "StructureCableStraight", 0, 2, 1, 1,
                  formatted(ID("CableNetworkId") "%s", 1, points_at_it ? FACING_PLUS_X : ""));
        add_thing(&sketch, "StructureComputer", 0, 1, 1, 1, RUNNING);
        const Imported base = import_sketch(&sketch);
        ck_assert((value_after(base.path, 10, "battery.Charge") < 1e6 - 2000) == points_at_it);
        ck_assert((strstr(base.report, "On mains") == NULL) == points_at_it);
    }
}
END_TEST

START_TEST(a_batch_reaches_only_its_own_data_network) {
    Sketch sketch = {0};
    add_battery(&sketch, 1, "1e6");
    const int housing = add_wired(&sketch, "StructureCircuitHousing", 1, 1, RUNNING NAMED("chip"));
    add_item(&sketch, "ItemIntegratedCircuit10", housing,
             TAG("SourceCode", "lb r0 HASH(\"StructureLogicMemory\") Setting Sum\ns db Setting r0"));
    add_wired(&sketch, "StructureLogicMemory", 1, 5, TAG("Setting", "3"));
    add_wired(&sketch, "StructureLogicMemory", 2, 9, TAG("Setting", "40"));
    ck_assert_double_eq(value_after(import_sketch(&sketch).path, 2, "chip.Setting"), 3);
}
END_TEST

START_TEST(logic_units_keep_their_links) {
    Sketch sketch = {0};
    add_battery(&sketch, 1, "1e6");
    const int memory = add_wired(&sketch, "StructureLogicMemory", 1, 1, TAG("Setting", "3"));
    const int reader = add_wired(&sketch, "StructureLogicReader", 1, 3,
                                 formatted(RUNNING ID("CurrentDeviceId") TAG("InputIndex", "12"), memory));
    const int math =
        add_wired(&sketch, "StructureLogicMath", 1, 5,
                  formatted(STATES(STATE("OnOff", 1) STATE("Mode", 2)) ID("Input1") ID("Input2"), reader, memory));
    const int target = add_wired(&sketch, "StructureLogicMemory", 1, 7, NAMED("result"));
    add_wired(&sketch, "StructureLogicWriter", 1, 9,
              formatted(RUNNING ID("CurrentInputId") ID("CurrentOutputId") TAG("LogicType", "Setting"), math, target));
    ck_assert_double_eq(value_after(import_sketch(&sketch).path, 6, "result.Setting"), 9);
}
END_TEST

#define ALIAS(name, target, index)                                                                                     \
    TAG("NewAliasesKeys", name) TAG("NewAliasesValuesTarget", target) TAG("NewAliasesValuesIndex", index)

START_TEST(a_chip_goes_on_in_mid_script) {
    Sketch sketch = {0};
    const int housing = add_thing(&sketch, "StructureCircuitHousing", 0, 1, 1, 1, RUNNING NAMED("chip"));
    add_item(&sketch, "ItemIntegratedCircuit10", housing,
             TAG("SourceCode", "alias sum r5  \nsleep 10\nget r2 db 1\nadd sum sum r2\ns db Setting sum\nalias sum r1")
                 TAG("NextAddr", "1") TAG("SleepDurationRemaining", "5.669634") TAG("Registers", "NaN")
                     TAG("Registers", "40") TAG("Stack", "-INF") TAG("Stack", "2") ALIAS("db", "2", "2147483647")
                         ALIAS("gone", "1", "0") ALIAS("sum", "1", "1"));
    const Imported base = import_sketch(&sketch);
    assert_contains(base.world, "source: |");
    ck_assert_double_eq(value_after(base.path, 11, "chip.Setting"), 0);
    ck_assert_double_eq(value_after(base.path, 13, "chip.Setting"), 42);
}
END_TEST

START_TEST(a_saved_limit_is_not_said_to_be_wiped) {
    Sketch sketch = {0};
    const int vent = add_thing(&sketch, "StructureActiveVent", 0, 1, 1, 1,
                               RUNNING TAG("ExternalPressure", "40") TAG("InternalPressure", "7"));
    const int housing =
        add_thing(&sketch, "StructureCircuitHousing", 0, 1, 1, 1, formatted(RUNNING ID("DeviceIDs"), vent));
    add_item(&sketch, "ItemIntegratedCircuit10", housing, TAG("SourceCode", "s d0 Mode 1"));
    const Imported base = import_sketch(&sketch);
    ck_assert_double_eq(value_after(base.path, 0, formatted("thing/%d.PressureExternal", vent)), 40);
    ck_assert_double_eq(value_after(base.path, 10, formatted("thing/%d.PressureExternal", vent)), 0);
    assert_lacks(notices_after(base.path, 10), "limit_wiped");
}
END_TEST

START_TEST(a_panel_faces_where_it_did) {
    Sketch sketch = {0};
    add_thing(&sketch, "StructureSolarPanel", 1, 1, 1, 1,
              NAMED("panel") TAG("Horizontal", "0.25") TAG("TargetHorizontal", "0.5") TAG("Vertical", "0.5")
                  TAG("TargetVertical", "1"));
    const Imported base = import_sketch(&sketch);
    assert_near(value_after(base.path, 0, "panel.Horizontal"), 90, 1e-9);
    assert_near(value_after(base.path, 0, "panel.Vertical"), 90, 1e-9);
    assert_near(value_after(base.path, 50, "panel.Horizontal"), 180, 1e-9);
    assert_near(value_after(base.path, 50, "panel.Vertical"), 165, 1e-9);
}
END_TEST

START_TEST(the_old_forms_of_aliases_are_read) {
    Sketch sketch = {0};
    const int memory = add_thing(&sketch, "StructureLogicMemory", 0, 5, 1, 1, TAG("Setting", "2"));
    const int housing = add_thing(&sketch, "StructureCircuitHousing", 0, 1, 1, 1,
                                  formatted(RUNNING NAMED("chip") TAG("DeviceIDs", "0") ID("DeviceIDs"), memory));
    add_item(&sketch, "ItemIntegratedCircuit10", housing,
             TAG("SourceCode",
                 "alias self db\nl r2 store Setting\nadd r2 sum r2\ns self Setting r2\nalias sum r1\nalias store d1")
                 TAG("NextAddr", "1") TAG("Registers", "0") TAG("Registers", "40") TAG("AliasesKeys", "sum")
                     TAG("AliasesValues", "1") "<DeviceLables/>" TAG("DeviceLables", "store"));
    ck_assert_double_eq(value_after(import_sketch(&sketch).path, 1, "chip.Setting"), 42);
}
END_TEST

START_TEST(a_writer_repeats_its_last_value_only_from_a_new_input) {
    for (int is_new = 0; is_new < 2; is_new++) {
        Sketch sketch = {0};
        const int from = add_thing(&sketch, "StructureLogicMemory", 0, 1, 1, 1, TAG("Setting", "3"));
        const int to = add_thing(&sketch, "StructureLogicMemory", 0, 3, 1, 1, NAMED("result"));
        add_thing(&sketch, "StructureLogicWriter", 0, 5, 1, 1,
                  formatted(RUNNING ID("CurrentInputId") ID("LastInputId") ID("CurrentOutputId")
                                TAG("LogicType", "Setting") TAG("LastSetting", "3"),
                            from, is_new ? 0 : from, to));
        ck_assert_double_eq(value_after(import_sketch(&sketch).path, 2, "result.Setting"), is_new ? 3 : 0);
    }
}
END_TEST

START_TEST(a_pad_connector_that_had_no_power_stays_still) {
    for (int powered = 0; powered < 2; powered++) {
        Sketch sketch = {0};
        add_pipe(&sketch, JUNCTION, 1, 1, 0, 2.5, "");
        fill_network(&sketch, 1, 1000, AIR);
        fill_network(&sketch, 2, 1000, "");
        add_battery(&sketch, 3, "1e6");
        add_thing(&sketch, "Landingpad_GasConnectorInwardPiece", 0, 1, 1, 1,
                  formatted(TAG("PadNetworkId", "2") TAG("OutputSetting", "50") "%s",
                            powered ? RUNNING : STATES(STATE("OnOff", 1) STATE("Powered", 0))));
        ck_assert_int_eq(value_after(import_sketch(&sketch).path, 3, "pipe-2.TotalMoles") > 0, powered);
    }
}
END_TEST

TEST_SUITE("import power", a_source_that_we_lack_is_named, a_battery_runs_its_network_until_it_is_empty,
           what_was_running_is_not_stopped_by_wiring_that_was_not_traced,
           a_prefab_with_no_known_port_takes_the_cable_that_points_at_it, a_batch_reaches_only_its_own_data_network,
           logic_units_keep_their_links, a_chip_goes_on_in_mid_script, a_saved_limit_is_not_said_to_be_wiped,
           a_panel_faces_where_it_did, the_old_forms_of_aliases_are_read,
           a_writer_repeats_its_last_value_only_from_a_new_input, a_pad_connector_that_had_no_power_stays_still)
