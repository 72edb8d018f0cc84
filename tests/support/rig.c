#include "tests/support/rig.h"

#include "common/commands/target_commands.h"
#include "server/worldfile/world_file.h"

#include <string.h>

World *world_of(const char *yaml) {
    WorldFile file;
    assert_accepted(
        world_file_load(&(WorldSource){.bytes = yaml, .length = strlen(yaml), .name = "rig"}, &file, &error));
    World *world = file.world;
    file.world = NULL;
    world_file_free(&file);
    return world;
}

char *with_newlines(const char *script) {
    char *source = formatted("%s", script);
    for (char *end = source; (end = strchr(end, ';'));) *end = '\n';
    return source;
}

World *rig_with(const char *script) {
    World *world =
        world_of("rules: {heat: false}\n" // so that the sensor reads exactly one atmosphere
                 "rooms: [{name: hab, from: [0, 0, 0], to: [0, 0, 0], gas: air}]\n"
                 "cables: [{name: other, supply: 1000}]\n"
                 "things:\n"
                 "- {name: ic, id: 1, label: Main, type: ic_housing, at: &here [0, 0, 0],\n"
                 "   pins: {d0: cell, d1: sensor, d2: peer, d3: far, d4: bare}}\n"
                 "- {name: cell, id: 10, type: memory, at: *here, logic: {Setting: 5}}\n"
                 "- {name: second, id: 11, label: Two words, type: memory, at: *here, logic: {Setting: 7}}\n"
                 "- {name: third, id: 12, label: Two words, type: memory, at: *here, logic: {Setting: -3}}\n"
                 "- {name: sensor, type: gas_sensor, at: *here}\n"
                 "- {name: peer, id: 20, type: ic_housing, at: *here, source: \"yield\\nadd r0 r0 1\\nj 0\"}\n"
                 "- {name: far, id: 30, type: memory, at: *here, cable: other}\n"
                 "- {name: bare, type: ic_housing, at: *here}\n"
                 "- {name: door, id: 40, type: blast_door, at: [5, 0, 0], face: +x}\n"
                 "- {name: field, id: 41, type: force_field_door, at: [5, 0, 0], face: -x}\n"
                 "- {name: vent, id: 42, type: active_vent, at: *here}\n");
    assert_accepted(target_program(world, scene_target(world, "ic"), with_newlines(script), &error));
    return world;
}

Thing *thing_named(World *world, const char *name) { return thing_at(&world->things, scene_target(world, name).index); }

uint32_t count_notices(const World *world, const char *code) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->notices.list.count; i++)
        count += !code || !strcmp(world->notices.list.items[i].code, code);
    return count;
}

const char *notice_text(const World *world, const char *code) {
    for (uint32_t i = 0; i < world->notices.list.count; i++)
        if (!strcmp(world->notices.list.items[i].code, code)) return world->notices.list.items[i].text;
    ck_abort_msg("no notice is %s", code);
    return "";
}
