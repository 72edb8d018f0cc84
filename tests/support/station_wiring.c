// Everything here is written as a world file would have it, and read by the same code.
#include "tests/support/station_wiring.h"

#include "common/cli/document_parse.h"
#include "common/commands/read_thing.h"
#include "tests/support/scene.h"

#include <stdarg.h>
#include <stdio.h>

enum { GRIDS = 3, POWER_UNITS = 6, UNITS = 11, TEXT_BYTES = 400 };

#define ONE_OF(random, choices) (choices)[random_below(random, COUNT_OF(choices))]

static const char *const grids[] = {"grid0", "grid1", "grid2", "backup", "mains"};

__attribute__((format(printf, 2, 3))) static void add(World *world, const char *format, ...) {
    char text[TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    Arena arena = {0};
    Document document;
    Value value;
    ThingSpec spec;
    ThingRef thing;
    assert_accepted(document_parse(text, strlen(text), &document, &error));
    assert_accepted(document_read(&document, &(Cursor){0}, &arena, &value, &error));
    assert_accepted(read_thing(&value, &arena, &spec, &error));
    assert_accepted(building_add(world, &spec, &thing, &error));
    if (world->loading) assert_accepted(world_connect(world, thing, &spec, &error));
    document_free(&document);
    arena_free(&arena);
}

static void add_power_unit(World *world, Random *random, const char *at, uint32_t number) {
    static const char *const bridges[] = {
        "battery, charge: 9 kJ",
        "battery_small, charge: 1799 kJ",
        "area_power_control, slots: [{prefab: ItemBatteryCell, Charge: 3000}]",
        "area_power_control",
        "transformer_small, logic: {Setting: 120}",
        "transformer, logic: {Setting: 9000}",
    };
    static const char *const generators[] = {
        "rtg",
        "solar_panel, horizontal: 300, logic: {Horizontal: 130, Vertical: 40}",
        "solid_fuel_generator, logic: {On: 1}, smelted: 2, slots: [{prefab: ItemCoalOre, Quantity: 5}]",
        "wind_turbine",
    };
    const char *input = ONE_OF(random, grids);
    const char *output = grids[random_below(random, GRIDS + 1)];
    if (number % 3)
        add(world, "{name: unit%u, at: %s, power: %s, power_output: %s, type: %s}", number, at, input, output,
            ONE_OF(random, bridges));
    else
        add(world, "{name: unit%u, at: %s, power: %s, type: %s}", number, at, output, ONE_OF(random, generators));
}

// They read the grid, and write back to it.
static void add_logic_units(World *world, Random *random, const char *at) {
    static const char *const processors[] = {"math", "compare", "gate", "min_max"};
    add(world, "{name: unit6, at: %s, type: logic_batch_reader, from_prefab: StructureBattery, field: Charge}", at);
    add(world, "{name: unit7, at: %s, type: logic_math_unary, inputs: unit6, logic: {Mode: %u}}", at,
        random_below(random, 15));
    const char *processor = ONE_OF(random, processors);
    add(world, "{name: unit8, at: %s, type: logic_%s, inputs: [unit7, unit6], logic: {Mode: %u}}", at, processor,
        random_below(random, 8));
    add(world,
        "{name: unit9, at: %s, type: logic_batch_writer, from: unit7, to_prefab: StructureTransformer, "
        "field: Setting, power: grid0}",
        at);
    add(world, "{name: unit10, at: %s, type: logic_writer, from: unit8, to: unit1, field: On, data: [grid1, mains]}",
        at);
}

// Its doors stand in the open, far from the rooms, so that they never meet another structure.
static void add_airlock(World *world, Random *random, const char *at) {
    add(world, "{name: exterior, type: door, at: [-40, 0, 0], face: +x, logic: {Lock: 1}}");
    add(world, "{name: interior, type: door, at: [-40, 0, 0], face: -x, logic: {Lock: 1, Open: 1}}");
    add(world, "{name: vent0, type: active_vent, at: %s, pipe: pipe0, power: %s}", at, ONE_OF(random, grids));
    add(world, "{name: vent1, type: active_vent, at: %s, pipe: pipe1}", at);
    add(world, "{name: sensor, type: gas_sensor, at: %s}", at);
    add(world, "{name: lamp, type: light, at: %s, power: grid2, powered: true}", at);
    add(world,
        "{name: console, type: console, at: %s, board: %s, links: [exterior, interior, vent0, vent1, sensor, lamp]}",
        at, random_below(random, 2) ? "airlock" : "advanced_airlock");
}

void station_add_wiring(World *world, Random *random) {
    for (int i = 0; i < GRIDS; i++) {
        const CableSpec spec = {.name = grids[i], .rating_w = i == 1 ? 5000 : 0, .fuse_w = i == 2 ? 1e5 : 0};
        assert_accepted(build_cable_network(builder_of(world), &spec, &error));
    }
    const Coord corner = place_coord(&world->grid, world->rooms.items[0].places[0]);
    char indoors[TEXT_BYTES];
    snprintf(indoors, sizeof indoors, "[%d, %d, %d]", corner.x, corner.y, corner.z);
    for (uint32_t number = 0; number < POWER_UNITS; number++)
        add_power_unit(world, random, number % 2 ? indoors : "[-40, 0, 0]", number);
    add_logic_units(world, random, indoors);
    add_airlock(world, random, indoors);
}

void station_wiring_command(World *world, Random *random) {
    static const Field fields[] = {FIELD_On, FIELD_Setting, FIELD_Mode, FIELD_Horizontal, FIELD_Vertical};
    char name[TEXT_BYTES];
    const uint32_t number = random_below(random, UNITS);
    snprintf(name, sizeof name, "unit%u", number);
    Target unit;
    const bool is_there = target_find(world, name, &unit, NULL);
    const uint32_t choice = random_below(random, 10);
    if (choice < 4) {
        target_press(world, scene_target(world, "console"), NULL);
    } else if (choice < 6) {
        target_repair(world, scene_target(world, ONE_OF(random, grids)), NULL);
    } else if (!is_there) {
        add_power_unit(world, random, "[-40, 0, 0]", number);
    } else if (choice == 6) {
        target_remove(world, unit, NULL);
    } else {
        const Field field = ONE_OF(random, fields);
        target_set(world, unit, field, random_below(random, field == FIELD_On ? 2 : 300), NULL);
    }
}
