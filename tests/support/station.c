#include "tests/support/station.h"

#include "common/devices/by_prefab.h"
#include "tests/support/scene.h"
#include "tests/support/station_machines.h"
#include "tests/support/station_wiring.h"

#include <stdio.h>

enum { ROOMS = 6, PIPES = 4, NAMED_THINGS = 40, PITCH = 3 };

typedef struct {
    char text[48];
} Word;

static Word numbered(const char *stem, uint32_t number) {
    Word word;
    snprintf(word.text, sizeof word.text, "%s%u", stem, number);
    return word;
}

static bool one_in(Random *random, uint32_t count) { return !random_below(random, count); }
static int32_t between(Random *random, int32_t least, int32_t most) {
    return least + (int32_t)random_below(random, (uint32_t)(most - least + 1));
}

static Coord random_coord(const World *world, Random *random) {
    const Coord corner = place_coord(&world->grid, world->rooms.items[0].places[0]);
    const int32_t x = between(random, -1, 3 * PITCH), y = between(random, -1, 2), z = between(random, -1, 2 * PITCH);
    return (Coord){corner.x + x, corner.y + y, corner.z + z};
}

static GasSpec random_gas(Random *random) {
    if (one_in(random, 6)) return (GasSpec){.kind = one_in(random, 2) ? GAS_VACUUM : GAS_PLANET};
    if (one_in(random, 2)) return gas_spec_air();
    GasSpec gas = {.kind = GAS_BY_MOLES, .temperature_k = between(random, 100, 600)};
    for (int i = between(random, 1, 3); i > 0; i--) {
        const uint32_t species = random_below(random, one_in(random, 5)   ? SPECIES_COUNT
                                                      : one_in(random, 3) ? GAS_COUNT
                                                                          : 4);
        gas.amounts[species] = 600 * random_unit(random);
    }
    return gas;
}

static void choose_stood_in_prefab(Random *random, ThingSpec *spec) {
    const PrefabInfo *prefab = NULL;
    while (!prefab || thing_kind_of_prefab(prefab->name) != spec->kind)
        prefab = &prefab_table[random_below(random, prefab_count)];
    spec->prefab = prefab->name;
    spec->extra_draw_w = prefab->draw_w;
}

static void fit_at_random(Random *random, ThingSpec *spec) {
    const ThingType *type = spec->type;
    Fitting *fitting = &spec->fitting;
    if (type->stands == STANDS_ANYWHERE && one_in(random, 2)) {
        for (int axis = 0; axis < 3; axis++) fitting->offset_cm[axis] = (int8_t)(HALF_CELL_CM * between(random, -1, 1));
        const uint32_t forward = random_below(random, FACE_COUNT);
        fitting->orientation = orientation_of((Face)forward, (Face)((forward + 2) % FACE_COUNT));
    }
    if (type_exchanges_heat(type) && one_in(random, 3)) {
        fitting->has_own_thermal = true;
        if (one_in(random, 2)) fitting->thermal = (ThermalFactors){40, 3, 15};
    }
    if (type->traits & TRAIT(PIPE) && one_in(random, 5)) spec->volume_l = between(random, 1, MAX_PIECE_VOLUME_L);
    if ((type->max_pressure_kpa > 0 || type->traits & TRAIT(TANK)) && one_in(random, 3))
        fitting->max_pressure_kpa = between(random, 20, 400);
    if ((type->max_pressure_kpa > 0 || type_can_burst(type)) && one_in(random, 2)) spec->health = between(random, 1, 9);
    spec->is_burst = type_can_burst(type) && one_in(random, 8);
}

static Day random_day(Random *random, const char *planet, double night_k) {
    Day day = day_of_planet(planet, night_k);
    day.ticks = one_in(random, 4) ? 0 : (uint32_t)between(random, 20, 2400);
    day.start_degrees = between(random, -20, 200);
    day.tilt_degrees = one_in(random, 2) ? 0 : between(random, -80, 80);
    return day;
}

static void spawn_random(World *world, Random *random, uint32_t number) {
    // Most are of the first types: structures, pipes and passive vents.
    const int32_t last = one_in(random, 2) ? THING_PASSIVE_VENT : THING_KIND_COUNT - 1;
    ThingKind kind = one_in(random, 6) ? THING_PASSIVE_VENT : (ThingKind)between(random, 1, last);
    if (one_in(random, 12)) kind = THING_WALL_HEATER;
    if (one_in(random, 8)) kind = one_in(random, 2) ? THING_PIPE : THING_WINDOW;
    if (one_in(random, 12)) kind = one_in(random, 2) ? THING_PIPE_RADIATOR : THING_TANK;
    const ThingType *type = thing_types[kind];
    const Word name = numbered("thing", number), vent = numbered("thing", random_below(random, NAMED_THINGS));
    ThingSpec spec = scene_spec(kind, NULL, random_coord(world, random), 0);
    if (type->needs_prefab) choose_stood_in_prefab(random, &spec);
    spec.face = (Face)random_below(random, FACE_COUNT);
    spec.name = one_in(random, 4) ? NULL : name.text;
    if (type->stands != STANDS_ANYWHERE && type->finished_state && one_in(random, 5)) spec.build_state = 0;
    Word pipes[PIPE_PORT_COUNT];
    for (int port = 0; port < PIPE_PORT_COUNT; port++) {
        pipes[port] = numbered("pipe", random_below(random, PIPES));
        if (type_has_port(type, (Port)port) && !one_in(random, 10)) spec.pipes[port] = pipes[port].text;
    }
    if (type_has_port(type, PORT_VESSEL)) spec.gas = random_gas(random);
    if (type_find_member(type, "height")) spec_add_key(&spec, "height", value_of_number(random_unit(random)));
    if (type_find_member(type, "filters"))
        spec_add_key(&spec, "filters", value_of_species((SpeciesSet)random_next(random) & ALL_SPECIES));
    if (!type_is_structure(type) && one_in(random, 5)) spec.rocket = "lifter";
    if (type_find_member(type, "vent") && !world->loading) spec_add_key(&spec, "vent", value_of_text(vent.text));
    if (type_is_device(type) && one_in(random, 3)) spec.cable = "backup";
    const FieldValue on = {FIELD_On, 1};
    if (type_draws_power(type) && one_in(random, 2)) {
        spec.logic = &on;
        spec.logic_count = 1;
    }
    fit_at_random(random, &spec);
    building_add(world, &spec, NULL, NULL);
}

World *random_station(uint64_t seed) {
    static const char *const planets[] = {"moon", "mars", "europa", "venus", "vulcan"};
    Random random = {scramble(seed)};
    WorldSpec world_spec = {.name = "station", .seed = seed, .off_cuts_power = one_in(&random, 3), .rules = ALL_RULES};
    const char *planet = planets[random_below(&random, COUNT_OF(planets))];
    planet_preset(planet, &world_spec.planet, NULL);
    if (one_in(&random, 2)) world_spec.day = random_day(&random, planet, world_spec.planet.temperature_k);
    World *world = building_begin(ROLE_AUTHORITY, &world_spec);
    Coord corner = {between(&random, -9, 3), 0, 0};
    corner.y = one_in(&random, 6) ? SPACE_HEIGHT - 1 : between(&random, -2, 2);
    corner.z = between(&random, -6, 3);
    if (one_in(&random, 2))
        assert_accepted(build_solid(builder_of(world), AT(corner.x - 3, corner.y - 2, corner.z - 3),
                                    AT(corner.x + 6, corner.y - 1, corner.z + 9), &error));
    for (uint32_t i = 0; i < ROOMS; i++) {
        const Word name = numbered("room", i);
        RoomSpec room = {.name = name.text,
                         .from = {corner.x + PITCH * (int32_t)(i % 3), corner.y, corner.z + PITCH * (int32_t)(i / 3)}};
        room.to = (Coord){room.from.x + (one_in(&random, 3) ? 0 : PITCH - 1), room.from.y, room.from.z + PITCH - 1};
        room.to.y += between(&random, 0, 1);
        room.walls = !one_in(&random, 12);
        room.gas = random_gas(&random);
        assert_accepted(build_room(builder_of(world), &room, &error));
    }
    for (int i = between(&random, 0, 4); i > 0; i--) {
        const Coord at = random_coord(world, &random);
        build_cell(builder_of(world), at, between(&random, 10, 8000), NULL, NULL);
    }
    for (uint32_t i = 0; i < PIPES; i++) {
        const GasSpec gas = random_gas(&random);
        assert_accepted(
            build_pipe_network(builder_of(world), numbered("pipe", i).text, between(&random, 1, 500), &gas, &error));
        if (one_in(&random, 3)) build_mark_for_liquid(builder_of(world));
    }
    assert_accepted(build_cable_network(builder_of(world), &(CableSpec){.name = "backup", .supply_w = 1500}, &error));
    assert_accepted(
        build_rocket(builder_of(world), "lifter", ROCKET_ON_LAUNCH_MOUNT, one_in(&random, 2) ? 1 : 90, &error));
    for (uint32_t i = 0; i < NAMED_THINGS * 3 / 4; i++) spawn_random(world, &random, i);
    station_add_machines(world, &random);
    station_add_wiring(world, &random);
    scene_finish(world);
    return world;
}

static Word random_target(const World *world, Random *random) {
    const Coord at = random_coord(world, random);
    Word word = numbered("thing", random_below(random, NAMED_THINGS));
    switch (random_below(random, 8)) {
    case 0: snprintf(word.text, sizeof word.text, "cell/%d/%d/%d", at.x, at.y, at.z); return word;
    case 1:
        snprintf(word.text, sizeof word.text, "face/%d/%d/%d/%s", at.x, at.y, at.z,
                 face_names[random_below(random, FACE_COUNT)]);
        return word;
    case 2: return numbered("room", random_below(random, ROOMS));
    case 3: return numbered("pipe", random_below(random, PIPES));
    default: return word;
    }
}

static void set_random(World *world, Random *random, Target target) {
    static const Field fields[] = {FIELD_Open,       FIELD_Open,     FIELD_On,  FIELD_Mode,
                                   FIELD_BuildState, FIELD_ArmState, FIELD_Lock};
    const Field field = fields[random_below(random, COUNT_OF(fields))];
    if (!target_set(world, target, field,
                    between(random, 0, field == FIELD_BuildState || field == FIELD_ArmState ? 2 : 1), NULL))
        target_set(world, target, FIELD_Setting, 200 * random_unit(random), NULL);
}

// Fills, empties or changes a slot, and sets a reagent, if the chosen thing has any.
static void change_holdings(World *world, Random *random) {
    static const char *const items[] = {"ItemGasFilterOxygen", "ItemGasFilterNitrogenM", "ItemBatteryCell",
                                        "ItemCoalOre",         "ItemGasCanisterEmpty",   "ItemFern",
                                        "ItemSpaceHelmet"};
    const Word name = numbered("thing", random_below(random, NAMED_THINGS));
    char text[TARGET_TEXT_BYTES];
    Target target;
    snprintf(text, sizeof text, "%s/reagent/%s", name.text, one_in(random, 2) ? "Iron" : "Gold");
    if (target_find(world, text, &target, NULL)) target_set(world, target, FIELD_Contents, random_unit(random), NULL);
    snprintf(text, sizeof text, "%s/slot/%u", name.text, random_below(random, 2));
    if (!target_find(world, text, &target, NULL)) return;
    if (one_in(random, 4)) {
        target_remove(world, target, NULL);
        return;
    }
    const uint32_t first = random_below(random, COUNT_OF(items));
    for (uint32_t i = 0; i < COUNT_OF(items); i++) {
        const Value item = value_of_text(items[(first + i) % COUNT_OF(items)]);
        if (target_insert(world, target, &item, NULL)) break;
    }
    target_set(world, target, FIELD_Quantity, between(random, 0, 20), NULL);
}

void random_command(World *world, Random *random) {
    if (one_in(random, 4)) station_wiring_command(world, random);
    change_holdings(world, random);
    const uint32_t choice = random_below(random, 22);
    Target target;
    if (choice < 4) {
        spawn_random(world, random, random_below(random, NAMED_THINGS));
    } else if (choice == 4) {
        scene_set(world, "backup.Supply", between(random, 0, 2500));
    } else if (choice == 5) {
        scene_set(world, "lifter.State", between(random, ROCKET_ON_LAUNCH_MOUNT, ROCKET_LANDING));
    } else if (!target_find(world, random_target(world, random).text, &target, NULL)) {
        return;
    } else if (choice < 9) {
        const GasSpec gas = random_gas(random);
        target_inject(world, target, &gas, NULL);
    } else if (choice < 11) {
        target_remove(world, target, NULL);
    } else if (choice == 11) {
        target_damage(world, target, between(random, 0, 120), NULL);
    } else if (choice == 20) {
        target_spark(world, target, NULL);
    } else if (choice == 21) {
        world_set_rule(world, (Rule)random_below(random, RULE_COUNT), !one_in(random, 4));
    } else if (choice < 14) {
        target_press(world, target, NULL);
    } else {
        set_random(world, random, target);
    }
}
