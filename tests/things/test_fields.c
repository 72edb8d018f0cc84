// Every field of every device, and the table of them in docs/devices.md.
#include "common/commands/target_commands.h"
#include "common/devices/catalogue.h"
#include "common/things/logic.h"
#include "tests/support/building.h"
#include "tests/support/process.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

static World *world_with(ThingKind kind, const char *script) {
    World *world = scene_begin(ROLE_AUTHORITY, "mars");
    scene_spawn(world, scene_spec(kind, "it", AT(0, 0, 0), FACE_PLUS_X));
    ThingSpec housing = scene_spec(THING_IC_HOUSING, "ic", AT(0, 0, 0), 0);
    spec_add_key(&housing, "source", value_of_text(script));
    scene_spawn(world, housing);
    scene_finish(world);
    return world;
}

static void check_field(ThingKind kind, Field field) {
    const Member *rule = type_find_field(thing_types[kind], field);
    const char *name = field_table[field].name, *path = formatted("it.%s", name);
    World *world = world_with(kind, formatted("l r0 1 %s\ns 1 %s 123456.5\nl r1 1 %s", name, name, name));
    World *unwritten = world_with(kind, "yield");
    scene_run(unwritten, 1);
    const double before = scene_get(unwritten, path);
    world_destroy(unwritten);
    scene_run(world, 1);
    assert_near(scene_get(world, "ic.r0"), before, 1e-9);
    ck_assert(scene_get(world, "ic.Error") == (rule->access == READ_ONLY));
    ck_assert(target_set(world, scene_target(world, "it"), field, -7.5, NULL) == (rule->access != READ_ONLY));
    const bool sets_a_target = rule->write && (field == FIELD_Horizontal || field == FIELD_Vertical); // of a panel
    const bool is_overruled = (kind == THING_AREA_POWER_CONTROL && field == FIELD_Mode) ||
                              (kind == THING_DAYLIGHT_SENSOR && field == FIELD_Activate);
    if (is_overruled) {
        ck_assert_double_eq(scene_get(world, path), before);
    } else if (rule->access != READ_ONLY && field != FIELD_LineNumber && !sets_a_target) {
        ck_assert_msg(scene_get(world, "ic.r1") == fmin(123456.5, rule->most), "%s's %s", thing_types[kind]->name,
                      name);
        ck_assert_msg(scene_get(world, path) == fmax(-7.5, rule->least), "%s's %s", thing_types[kind]->name, name);
    }
    world_destroy(world);
}

START_TEST(commands_and_chips_reach_every_field_alike) {
    for (ThingKind kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++)
        for (Field field = 0; type_is_device(thing_types[kind]) && field < LOGIC_TYPE_COUNT; field++)
            if (!thing_types[kind]->needs_prefab && type_find_field(thing_types[kind], field)) check_field(kind, field);
}
END_TEST

TEST_SUITE("fields", commands_and_chips_reach_every_field_alike)
