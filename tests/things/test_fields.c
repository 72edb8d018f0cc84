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
    if (rule->access != READ_ONLY && field != FIELD_LineNumber) {
        ck_assert_msg(scene_get(world, "ic.r1") == fmin(123456.5, rule->most), "%s's %s", thing_types[kind]->name,
                      name);
        ck_assert_msg(scene_get(world, path) == fmax(-7.5, rule->least), "%s's %s", thing_types[kind]->name, name);
    }
    world_destroy(world);
}

START_TEST(commands_and_chips_reach_every_field_alike) {
    for (ThingKind kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++)
        for (Field field = 0; type_is_device(thing_types[kind]) && field < LOGIC_TYPE_COUNT; field++)
            if (type_find_field(thing_types[kind], field)) check_field(kind, field);
}
END_TEST

// Leaves out what the page says once for all: the fields of every device, and of all that draw power.
static void append_fields(const ThingType *type, bool writable, Text *row) {
    const uint32_t start = row->count;
    FOR_EACH_MEMBER (rule, type->members) {
        if (!rule->field || (rule->access != READ_ONLY) != writable || rule->field >= LOGIC_TYPE_COUNT ||
            (rule->field == FIELD_On && type_draws_power(type)))
            continue;
        text_printf(row, "%s `%s`", row->count > start ? "," : "", field_table[rule->field].name);
        if (writable && rule->most > 1 && rule->most < 1e9 && rule->field != FIELD_LineNumber)
            text_printf(row, " (to %g)", rule->most);
    }
    static const char *const endings[PIPE_PORT_COUNT] = {"", "Input", "Input2", "Output", "Output2"};
    for (int port = 0; !writable && port < PIPE_PORT_COUNT; port++)
        if (type->readings[port].is_offered)
            text_printf(row, port ? "%s readings + `%s`" : "%s readings%s", row->count > start ? "," : "",
                        endings[port]);
    text_printf(row, " |");
}

START_TEST(the_manual_lists_every_device_as_it_is) {
    Text table = {0};
    for (ThingKind kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++) {
        const ThingType *type = thing_types[kind];
        if (!type_is_device(type)) continue;
        text_printf(&table, "| `%s` | %s |", type->name, type->prefab);
        const bool varies = type->update_draw || type->draw_w == 0;
        if (type_draws_power(type)) text_printf(&table, varies ? " varies" : " %g", type->draw_w);
        text_printf(&table, " |%s |", type->starts_on ? " yes" : "");
        append_fields(type, true, &table);
        append_fields(type, false, &table);
        text_printf(&table, "\n");
    }
    const bool listed = strstr(read_whole_file(ATMOS_SOURCE_DIR "/docs/devices.md", NULL), table.items);
    if (!listed) fputs(table.items, stderr);
    ck_assert_msg(listed, "docs/devices.md should have the table above");
    list_free(&table);
}
END_TEST

TEST_SUITE("fields", commands_and_chips_reach_every_field_alike, the_manual_lists_every_device_as_it_is)
