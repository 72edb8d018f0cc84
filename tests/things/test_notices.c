// Each notice comes once for its cause, names who caused it, and stays away from scripts that are right.
#include "tests/support/building.h"
#include "tests/support/process.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#define NAMES "define door 40;define field 41;define vent 42;"
#define FOREVER ";yield;j 0"

// Lines 0 to 2 are NAMES. A case with no code must give no notice at all.
static const struct {
    const char *script, *code, *says;
} scripts[] = {
    {"s door On 1" FOREVER, "on_is_not_open", "blast_door \"door\" by ic_housing \"ic\", line 3"},
    {"s door On 0;s field Open 0" FOREVER, "on_is_not_open", "write Open"},
    {"sb HASH(\"StructureBlastDoor\") On 0" FOREVER, "on_is_not_open", "line 3"},
    {"s door Open 1;yield;s door On 0", "on_is_not_open", "line 5"},
    {"s door On 0;s door Open 0", NULL, NULL},
    {"s door On 1;yield;s door Open 1" FOREVER, NULL, NULL},
    {"s door On 1;sb HASH(\"StructureBlastDoor\") Open 1", NULL, NULL},
    {"s field Lock 1" FOREVER, "first_write_seals", "Lock written to force_field_door \"field\""},
    {"s field Open 0;s field On 1", NULL, NULL},
    {"s vent Setting 50" FOREVER, "setting_ignored", "PressureExternal"},
    {"s vent PressureExternal 50;s vent Mode 1", "limit_wiped", "PressureExternal of 50 that came from line 3"},
    {"s vent Mode 1;yield;s vent PressureInternal 50;s vent Mode 0", "limit_wiped", "line 6"},
    {"s vent On 1;s vent PressureExternal 50;sleep 1;s vent Mode 1", "limit_wiped", "line 6"},
    {"s vent On 1;s vent Mode 0;s vent PressureExternal 50;sleep 1;s vent Mode 1;sleep 1;s vent Mode 0", "limit_wiped",
     "line 5"},
    {"s vent On 1;s vent Mode 0;yield;s vent PressureExternal 50;sleep 2;s vent Mode 1;sleep 2;j 0", NULL, NULL},
    {"s vent PressureExternal 50;s vent Mode 0" FOREVER, NULL, NULL},
    {"s vent Mode 1;s vent PressureExternal 50" FOREVER, "limit_with_mode", "yield between them"},
    {"sb HASH(\"StructureWallLight\") On 1" FOREVER, "empty_batch",
     "line 3 (counting from 0): the batch matches nothing"},
    {"lbn r0 HASH(\"StructureLogicMemory\") 5 Setting 0" FOREVER, "empty_batch",
     "StructureLogicMemory (hash -851746783) with that label"},
    {"hcf", "chip_error", "line 3 (counting from 0): ChipCatchingFire"},
    {"l r0 d1 RatioVolatiles" FOREVER, "old_name", "line 3"},
};

START_TEST(scripts_get_each_notice_once) {
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        World *world = rig_with(formatted(NAMES "%s", scripts[i].script));
        scene_run(world, 40);
        ck_assert_msg(count_notices(world, NULL) == (scripts[i].code != NULL), "%s: %u notices", scripts[i].script,
                      count_notices(world, NULL));
        if (scripts[i].code) assert_contains(notice_text(world, scripts[i].code), scripts[i].says);
        world_destroy(world);
    }
}
END_TEST

START_TEST(commands_get_them_too) {
    World *world = rig_with("");
    for (int again = 0; again < 2; again++) {
        scene_set(world, "door.On", again);
        scene_set(world, "field.Mode", 0);
        scene_set(world, "vent.Setting", 5);
        scene_set(world, "vent.PressureExternal", 5);
        scene_set(world, "vent.Mode", !again);
    }
    const char *const codes[] = {"on_is_not_open", "first_write_seals", "setting_ignored", "limit_wiped"};
    for (size_t i = 0; i < COUNT_OF(codes); i++) assert_contains(notice_text(world, codes[i]), "by a command");
    ck_assert_uint_eq(count_notices(world, NULL), COUNT_OF(codes));
    world_destroy(world);
}
END_TEST

START_TEST(a_things_own_logic_is_taken_as_meant) {
    World *world = world_of(
        "things:\n"
        "- {type: door, at: [0, 0, 0], face: +x, logic: {On: 0}}\n"
        "- {type: force_field_door, at: [0, 0, 0], face: -x, logic: {On: 1, Open: 0}}\n"
        "- {name: vent, type: active_vent, at: [0, 0, 0], logic: {PressureExternal: 9, Mode: 1, Setting: 1}}\n");
    ck_assert_uint_eq(count_notices(world, NULL), 0);
    scene_set(world, "vent.Mode", 0);
    assert_contains(notice_text(world, "limit_wiped"), "of 9 that came from its own logic");
    world_destroy(world);
}
END_TEST

START_TEST(a_shortage_of_power_names_the_line_that_caused_it) {
    World *world = rig_with(NAMES "s vent On 1");
    scene_set(world, "mains.Supply", scene_get(world, "mains.Demand") + 100);
    scene_run(world, 5);
    ck_assert_uint_eq(count_notices(world, NULL), 1);
    assert_contains(notice_text(world, "short_of_power"),
                    "\"mains\" is short of power since a write by ic_housing \"ic\", line 3");
    world_destroy(world);
}
END_TEST

TEST_SUITE("notices", scripts_get_each_notice_once, commands_get_them_too, a_things_own_logic_is_taken_as_meant,
           a_shortage_of_power_names_the_line_that_caused_it)
