#include "tests/support/scene.h"

World *scene_begin(Role role, const char *planet) {
    WorldSpec spec = {.name = "scene", .seed = 1};
    assert_accepted(planet_preset(planet, &spec.planet, &error));
    return building_begin(role, &spec);
}

void scene_room(World *world, const char *name, Coord from, Coord to, double air_kpa) {
    RoomSpec spec = {.name = name, .from = from, .to = to, .walls = true, .gas = gas_spec_air()};
    spec.gas.pressure_kpa = air_kpa;
    assert_accepted(build_room(builder_of(world), &spec, &error));
}

void scene_pipe(World *world, const char *name, double volume_l) {
    assert_accepted(build_pipe_network(builder_of(world), name, volume_l, &(GasSpec){0}, &error));
}

ThingSpec scene_spec(ThingKind kind, const char *name, Coord at, Face face) {
    ThingSpec spec = thing_spec_default(kind);
    spec.name = name;
    spec.at = at;
    spec.face = face;
    return spec;
}

void scene_spawn(World *world, ThingSpec spec) { assert_accepted(building_add(world, &spec, NULL, &error)); }

void scene_vent(World *world, const char *name, Coord at, const char *pipe) {
    ThingSpec spec = scene_spec(THING_PASSIVE_VENT, name, at, 0);
    spec.pipes[PORT_OWN] = pipe;
    scene_spawn(world, spec);
}

void scene_finish(World *world) { assert_accepted(build_finish(builder_of(world), &error)); }

void scene_run(World *world, int ticks) {
    for (int i = 0; i < ticks; i++) game_tick(world);
}

Target scene_target(World *world, const char *text) {
    Target target;
    assert_accepted(target_find(world, text, &target, &error));
    return target;
}

double scene_get(World *world, const char *path) {
    double value = 0;
    assert_accepted(world_get(world, path, &value, &error));
    return value;
}

void scene_set(World *world, const char *path, double value) {
    Target target;
    Field field = FIELD_None;
    assert_accepted(path_find(world, path, &target, &field, &error) && target_set(world, target, field, value, &error));
}

void scene_remove(World *world, const char *target) {
    assert_accepted(target_remove(world, scene_target(world, target), &error));
}

void scene_inject(World *world, const char *target, Species species, double moles) {
    GasSpec gas = {.kind = GAS_BY_MOLES, .temperature_k = ROOM_TEMPERATURE_K};
    gas.amounts[species] = moles;
    assert_accepted(target_inject(world, scene_target(world, target), &gas, &error));
}
