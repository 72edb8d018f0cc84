#include "tests/support/station_machines.h"

#include "common/things/logic.h"
#include "tests/support/scene.h"

enum { MACHINES = 5 };

static const struct {
    const char *name;
    bool is_for_liquid;
    GasSpec gas;
} networks[] = {
    {"fuel", false, {GAS_BY_MOLES, 0, 293, {[SPECIES_METHANE] = 200, [SPECIES_OXYGEN] = 100}}},
    {"water", true, {GAS_BY_MOLES, 0, 300, {[SPECIES_WATER] = 9000, [SPECIES_NITROGEN] = 20}}},
    {"coolant", false, {GAS_BY_MOLES, 0, 350, {[SPECIES_NITROGEN] = 60}}},
    {"exhaust", false, {GAS_VACUUM, 0, 0, {0}}},
    {"sump", true, {GAS_VACUUM, 0, 0, {0}}},
};

static bool works_on_liquid(ThingKind kind) {
    static const ThingKind kinds[] = {THING_ELECTROLYZER,          THING_EVAPORATION_CHAMBER,  THING_LIQUID_REGULATOR,
                                      THING_BACK_LIQUID_REGULATOR, THING_LIQUID_VOLUME_PUMP,   THING_LIQUID_DRAIN,
                                      THING_PASSIVE_LIQUID_DRAIN,  THING_EXPANSION_VALVE,      THING_CONDENSATION_VALVE,
                                      THING_HYDROPONICS_TRAY,      THING_HYDROPONICS_TRAY_DATA};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i] == kind) return true;
    return false;
}

static void add_machine(World *world, Random *random, ThingKind kind, const char *name) {
    const ThingType *type = thing_types[kind];
    const Room *room = &world->rooms.items[random_below(random, world->rooms.count)];
    ThingSpec spec = scene_spec(kind, name, place_coord(&world->grid, room->places[0]), 0);
    spec.fitting.orientation = orientation_of(FACE_PLUS_X, FACE_PLUS_Y);
    const char *source = works_on_liquid(kind) ? "water" : "fuel";
    const char *const pipes[PIPE_PORT_COUNT] = {[PORT_OWN] = source,
                                                [PORT_INPUT] = source,
                                                [PORT_INPUT2] = "coolant",
                                                [PORT_OUTPUT] = "exhaust",
                                                [PORT_OUTPUT2] = kind == THING_AIR_CONDITIONER ? "coolant" : "sump"};
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (type_has_port(type, (Port)port)) spec.pipes[port] = pipes[port];
    if (type_has_port(type, PORT_VESSEL)) spec.gas = networks[0].gas;

    const FieldValue wanted[] = {{FIELD_On, 1},
                                 {FIELD_Mode, 1},
                                 {FIELD_Setting, 9},
                                 {FIELD_SettingInput, 5},
                                 {FIELD_SettingOutput, 3},
                                 {FIELD_Activate, 1},
                                 {FIELD_Open, random_below(random, 2)}};
    FieldValue logic[COUNT_OF(wanted)];
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        const Member *member = type_find_field(type, (Field)wanted[i].field);
        if (member && member->access != READ_ONLY) logic[spec.logic_count++] = wanted[i];
    }
    spec.logic = logic;
    Value plant = value_of_text(random_below(random, 2) ? "ItemMushroom" : "ItemFern");
    const Value slots = {.kind = VALUE_LIST, .count = 1, .items = &plant};
    if (kind == THING_HYDROPONICS_TRAY || kind == THING_HYDROPONICS_TRAY_DATA) spec.slots = &slots;
    assert_accepted(building_add(world, &spec, NULL, &error));
}

void station_add_machines(World *world, Random *random) {
    static const char *const names[MACHINES] = {"thing30", "thing31", "thing32", "thing33", "thing34"};
    for (size_t i = 0; i < COUNT_OF(networks); i++) {
        assert_accepted(build_pipe_network(builder_of(world), networks[i].name, 400, &networks[i].gas, &error));
        if (networks[i].is_for_liquid) build_mark_for_liquid(builder_of(world));
    }
    // The machines are one run of rows in the table of types.
    for (int i = 0; i < MACHINES; i++) {
        const uint32_t choice = random_below(random, THING_PERSON - THING_LIQUID_VOLUME_PUMP + 1);
        add_machine(world, random, THING_LIQUID_VOLUME_PUMP + choice, names[i]);
    }
}
