// What seals a room and what lets it leak. Each test puts something at the cabin's open face.
#include "tests/import/saves.h"

#define SHUT STATES(STATE("Open", 0) STATE("OnOff", 1))
#define OPEN STATES(STATE("Open", 1) STATE("OnOff", 0) STATE("Lock", 1))

static bool holds(const Imported *base) { return value_after(base->path, 20, "room-1.TotalMoles") > 299.999; }

START_TEST(a_prefab_and_its_state_decide) {
    static const struct {
        const char *prefab, *more;
        int state;
        bool seals;
    } panels[] = {
        {"StructureWallIron", "", 1, true},
        {"StructureWallIron", "", 0, false},
        {"StructureWallIron", "", -1, false},
        {"StructureCompositeWindow", "", 2, true},
        {"StructureCompositeWindow", "", 1, false},
        {"StructureCompositeDoor", SHUT, 2, true},
        {"StructureCompositeDoor", SHUT, 1, false},
        {"StructureGlassDoor", OPEN, 2, false},
        {"StructureBlastDoor", SHUT, 3, true},
        {"StructureAirlock", OPEN, 2, false},
        {"StructureForceFieldDoor", SHUT, 0, true},
        {"StructureForceFieldDoor", STATES(STATE("Open", 0) STATE("OnOff", 0)), 0, false},
        {"StructureWallSmallPanelsAndHatch", "", 1, true},
        {"ModTitaniumWindow", "", 1, true},
        {"ModSlidingDoor", OPEN, 1, false},
    };
    for (size_t i = 0; i < COUNT_OF(panels); i++) {
        Sketch sketch = cabin();
        add_plume(&sketch);
        add_thing(&sketch, panels[i].prefab, panels[i].state, 2.000002, 0.9999999, 1, panels[i].more);
        const Imported base = import_sketch(&sketch);
        ck_assert_msg(holds(&base) == panels[i].seals, "%s in state %d:\n%s", panels[i].prefab, panels[i].state,
                      base.world);
        assert_lacks(base.report, "terrain");
    }
}
END_TEST

START_TEST(an_unknown_wall_is_unfinished_beside_a_further_built_one) {
    Sketch sketch = cabin();
    add_plume(&sketch);
    add_thing(&sketch, "StructureWallArch", 0, 2, 1, 1, "");
    add_thing(&sketch, "StructureWallArch", 1, 20, 1, 1, "");
    assert_contains(why_after(import_sketch(&sketch).path, 1, "room-1"), "unfinished wall");
}
END_TEST

START_TEST(gas_that_is_held_outweighs_any_build_state) {
    static const struct {
        const char *head, *prefab;
        double x;
    } cases[] = {
        {TAG("GameVersion", "0.1.1523.7210"), "StructureCompositeWindow", 2},
        {TAG("GameVersion", "0.2.5499.24517"), "StructureCompositeWindow", 2},
        {"", "StructureFrameSide", 3},
        {"", "ModWindow", 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Sketch sketch = cabin();
        sketch.head = formatted("%s" TAG("WorldName", "Europa"), cases[i].head);
        add_cell(&sketch, 3, 1, 1, 8000,
                 TAG("CarbonDioxide", "300") TAG("Energy", "2538000")); // at the cabin's pressure
        add_thing(&sketch, cases[i].prefab, 1, cases[i].x, 1, 1, "");
        const Imported base = import_sketch(&sketch);
        ck_assert_msg(value_after(base.path, 20, "room-1.RatioNitrogen") > 0.66, "%s", base.world);
        assert_contains(base.report, "because they hold pressure");
    }
}
END_TEST

START_TEST(air_must_pass_both_structures_on_a_face) {
    for (int finished_first = 0; finished_first < 2; finished_first++) {
        Sketch sketch = cabin();
        add_thing(&sketch, "StructureWallIron", finished_first, 2, 1, 1, "");
        add_thing(&sketch, "StructureCompositeWindow", finished_first ? 0 : 2, 2, 1, 1, "");
        const Imported base = import_sketch(&sketch);
        ck_assert(holds(&base));
        assert_contains(base.report, "1 doubled structure");
    }
    Sketch sketch = cabin();
    add_thing(&sketch, "StructureWallIron", 1, 2, 1, 1, "");
    add_thing(&sketch, "StructureGlassDoor", 2, 2, 1, 1, OPEN TAG("CustomName", "Hatch"));
    const Imported base = import_sketch(&sketch);
    ck_assert(holds(&base));
    ck_assert_double_eq(value_after(base.path, 0, "hatch.Open"), 1);
}
END_TEST

START_TEST(a_bare_face_is_sealed_and_reported) {
    Sketch sketch = cabin();
    Imported base = import_sketch(&sketch);
    ck_assert(holds(&base));
    assert_contains(base.world, "  - {from: [1, 0, 0], to: [1, 0, 0]}");
    assert_contains(base.report, "1 of room-1 at [0, 0, 0]");

    sketch = cabin();
    add_cell(&sketch, 3, 1, 1, 8000, TAG("Oxygen", "1") TAG("Energy", "6000"));
    base = import_sketch(&sketch);
    ck_assert(holds(&base));
    ck_assert_double_eq(value_after(base.path, 0, "cell/1/0/0.TotalMoles"), 1);

    sketch = cabin();
    add_thing(&sketch, "ModBulkhead", 3, 2, 1, 1, "");
    base = import_sketch(&sketch);
    ck_assert(holds(&base));
    assert_contains(base.report, "ModBulkhead at [0, 0, 0] +x");
}
END_TEST

START_TEST(an_unfinished_frame_leaks_unless_it_is_buried) {
    Sketch sketch = cabin();
    add_plume(&sketch);
    add_thing(&sketch, "StructureFrame", 1, 3, 1, 1, "");
    Imported base = import_sketch(&sketch);
    ck_assert(!holds(&base));

    sketch = cabin_of(6000);
    add_thing(&sketch, "StructureFrame", 1, 3, 1, 1, "");
    base = import_sketch(&sketch);
    ck_assert(holds(&base));

    sketch = cabin();
    add_thing(&sketch, "StructureFrame", 1, 3, 1, 1, "");
    add_cell(&sketch, 3, 1, 1, 8000, AIR);
    base = import_sketch(&sketch);
    ck_assert(holds(&base));
    assert_contains(base.report, "5 of room-1 from [1, 0, 0]");
}
END_TEST

START_TEST(a_grating_joins_two_rooms) {
    Sketch sketch = cabin();
    add_room(&sketch, 2, 3, 1, 1);
    add_cell(&sketch, 3, 1, 1, 8000, TAG("Oxygen", "90") TAG("Nitrogen", "180") TAG("Energy", "1682100"));
    add_thing(&sketch, "StructureCompositeFloorGrating", 1, 2, 1, 1, "");
    assert_near(value_after(import_sketch(&sketch).path, 20, "room-2.TotalMoles"), 285, 1e-6);
}
END_TEST

START_TEST(a_gate_spans_the_faces_around_it) {
    for (int open = 0; open < 2; open++) {
        Sketch sketch = cabin();
        add_cell(&sketch, 3, 1, 1, 8000, "");
        add_thing(&sketch, "StructureAirlockGate", 2, 2, 2, 2, open ? OPEN FACING_PLUS_X : SHUT FACING_PLUS_X);
        const Imported base = import_sketch(&sketch);
        ck_assert(holds(&base) == !open);
        assert_contains(base.report, "Gates taken to span");
    }
}
END_TEST

START_TEST(a_wall_vent_crosses_its_wall) {
    Sketch sketch = cabin();
    add_thing(&sketch, "StructureWallIron", 1, 2, 1, 1, "");
    const int vent = add_thing(&sketch, "StructureWallVent", 0, 2, 0.5, 1, FACING_PLUS_X);
    const char *why = why_after(import_sketch(&sketch).path, 5, "room-1");
    assert_contains(why, formatted("wall-vent-%d", vent));
    assert_contains(why, "outdoors");
}
END_TEST

// A hall of 5 by 1 by 3 cells on Mars, with frames below it, and a gate in the middle of each of three faces at +x.
static Sketch hall(int gate_state, int floor_state, double slope) {
    Sketch sketch = {.head = "<WorldSetting Id=\"Mars\"/>" TAG("GameVersion", "0.2.5935.26000")};
    text_printf(&sketch.rooms, "<Room>" TAG("RoomId", "1") "<Grids>");
    for (int x = 1; x < 10; x += 2) {
        for (int z = 1; z < 6; z += 2) {
            const double share = 1 - slope * x * x / 81;
            text_printf(&sketch.rooms, "%s", point("Grid", x * 10, 10, z * 10));
            add_cell(&sketch, x, 1, z, 8000,
                     formatted(TAG("Nitrogen", "%g") TAG("Energy", "%g"), 300 * share, 1854000 * share));
            add_thing(&sketch, "StructureFrame", floor_state, x, -1, z, "");
            add_thing(&sketch, "StructureWallIron", 1, x, 2, z, "");
            if (x == 1) add_thing(&sketch, "StructureWallIron", 1, 0, 1, z, "");
            if (z != 3) add_thing(&sketch, "StructureWallIron", 1, x, 1, z == 1 ? 0 : 6, "");
            if (x == 9 && slope > 0) add_cell(&sketch, 11, 1, z, 8000, TAG("Nitrogen", "90") TAG("Energy", "556200"));
        }
    }
    text_printf(&sketch.rooms, "</Grids></Room>");
    add_thing(&sketch, "StructureAirlockGate", gate_state, 10, 1, 3, SHUT FACING_PLUS_X NAMED("Gate"));
    return sketch;
}

static double share_kept(const Imported *base) {
    return value_after(base->path, 50, "room-1.TotalMoles") / value_after(base->path, 0, "room-1.TotalMoles");
}

START_TEST(a_gate_is_whole_at_build_state_0_and_moves_as_one) {
    Sketch sketch = hall(0, 2, 0);
    const Imported base = import_sketch(&sketch);
    assert_near(share_kept(&base), 1, 1e-9);
    assert_lacks(base.report, "terrain");

    const char *opened = write_temp_file(
        "opened.yaml",
        formatted("%s\nevents:\n  - {tick: 1, set: [gate.Open, 1]}\n  - {tick: 3, set: [gate.Open, 0]}\n", base.world));
    for (int z = 0; z < 3; z++) {
        ck_assert_double_eq(value_after(opened, 2, formatted("face/4/0/%d/+x.CanAirPass", z)), 1);
        ck_assert_double_eq(value_after(opened, 4, formatted("face/4/0/%d/+x.CanAirPass", z)), 0);
    }
}
END_TEST

START_TEST(an_even_room_is_sealed_whatever_its_build_states) {
    for (int has_air_below = 0; has_air_below < 3; has_air_below++) {
        Sketch sketch = hall(0, 1, 0);
        add_thing(&sketch, "StructureAirlockGate", 1, 50, 1, 3, SHUT FACING_PLUS_X);
        if (has_air_below == 1) add_cell(&sketch, 5, -1, 3, 8000, TAG("CarbonDioxide", "9") TAG("Energy", "58000"));
        if (has_air_below == 2) add_cell(&sketch, 5, -1, 3, 4000, TAG("Nitrogen", "145") TAG("Energy", "896100"));
        const Imported base = import_sketch(&sketch);
        assert_near(share_kept(&base), 1, 2e-3);
        assert_contains(base.report, "hold pressure in the save:\n    gate at [4, 0, 1] +x");
        assert_contains(base.report, "of room-1 from [0, 0, 0]");
    }
}
END_TEST

START_TEST(a_room_that_was_leaking_goes_on_leaking) {
    Sketch sketch = hall(-1, 2, 0.4);
    const Imported base = import_sketch(&sketch);
    ck_assert_double_lt(share_kept(&base), 0.2);
    assert_lacks(base.report, "hold pressure");
}
END_TEST

START_TEST(a_wall_past_its_limit_breaks_only_if_it_was_breaking) {
    for (int is_harmed = 0; is_harmed < 2; is_harmed++) {
        Sketch sketch = {0};
        add_room(&sketch, 1, 1, 1, 1);
        add_cell(&sketch, 1, 1, 1, 8000, TAG("Nitrogen", "3000") TAG("Energy", "18540000"));
        add_thing(&sketch, "StructureWallIron", 1, 2, 1, 1,
                  formatted(TAG("DamageState", TAG("Brute", "%d")), is_harmed));
        ck_assert((value_after(import_sketch(&sketch).path, 200, "room-1.TotalMoles") < 2999) == is_harmed);
    }
}
END_TEST

TEST_SUITE("import structures", a_gate_is_whole_at_build_state_0_and_moves_as_one,
           an_even_room_is_sealed_whatever_its_build_states, a_room_that_was_leaking_goes_on_leaking,
           a_wall_past_its_limit_breaks_only_if_it_was_breaking, a_prefab_and_its_state_decide,
           an_unknown_wall_is_unfinished_beside_a_further_built_one, gas_that_is_held_outweighs_any_build_state,
           air_must_pass_both_structures_on_a_face, a_bare_face_is_sealed_and_reported,
           an_unfinished_frame_leaks_unless_it_is_buried, a_grating_joins_two_rooms, a_gate_spans_the_faces_around_it,
           a_wall_vent_crosses_its_wall)
