// Stands in for a prefab that no type simulates. It has that prefab's fields, slots and draw, and does nothing. A
// reading is that of the network at its port; with none there, it is held like any other field.
#include "common/devices/device.h"
#include "common/things/prefab_fields.h"
#include "common/things/thing_spec.h"
#include "common/things/write_notices.h"

static void notice_network(World *world, const Thing *thing, uint32_t network) {
    static const char code[] = "not_simulated";
    if (!notice_is_new(world, code, (uint64_t)thing->serial << 32 | network)) return;
    Text who = {0};
    text_printf(&who, "%s", thing->prefab);
    if (thing->name) text_printf(&who, " \"%s\"", thing->name);
    notice_add(world, code, subject_of_thing(thing),
               "%s at [%d, %d, %d] is not simulated, so pipe network \"%s\" may behave differently in the game",
               who.items, thing->at.x, thing->at.y, thing->at.z, world->pipes.items[network].name);
    list_free(&who);
}

static void spawned(World *world, Thing *thing, const ThingSpec *spec) {
    (void)spec;
    thing->on = !prefab_can_write(thing->prefab_info, FIELD_On); // with no switch, it always draws
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (thing->pipes[port] != NO_ID) notice_network(world, thing, thing->pipes[port]);
}

static const Member *find_held_field(const Thing *thing, Field field) {
    const FieldInfo *info = &field_table[field];
    const bool has_no_network = info->reading != READING_NONE && thing->pipes[info->port] == NO_ID;
    // Whatever draws power has On and Lock, but as fields that a script can write.
    const bool is_switch = field == FIELD_On || field == FIELD_Lock;
    const bool is_held =
        has_no_network || field == FIELD_Error || (is_switch && !prefab_can_write(thing->prefab_info, field));
    return is_held ? prefab_field_rule(thing->prefab_info, field) : NULL;
}

#define STAND_IN(type_name, ...)                                                                                       \
    DEVICE(type_name, "Generic"),                                                                                      \
        .traits = TRAIT(STAND_IN), .needs_prefab = true, .spawned = spawned, .find_held_field = find_held_field,       \
        .ports = {PIPE_PORT(OWN, "pipe"), INPUT_AND_OUTPUT_PORTS, PIPE_PORT(INPUT2, "input2"),                         \
                  PIPE_PORT(OUTPUT2, "output2"), __VA_ARGS__},                                                         \
        .readings = {READINGS_OF(OWN, OWN), READINGS_OF(INPUT, INPUT), READINGS_OF(INPUT2, INPUT2),                    \
                     READINGS_OF(OUTPUT, OUTPUT), READINGS_OF(OUTPUT2, OUTPUT2)}

const ThingType stand_in_type = {STAND_IN("stand_in", POWER_AND_DATA_PORTS)};
const ThingType passive_stand_in_type = {STAND_IN("passive_stand_in", DATA_PORT)};
