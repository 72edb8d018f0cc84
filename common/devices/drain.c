// Drains move liquid between a pipe network and the cells around them.
#include "common/devices/machine.h"
#include "common/devices/reach.h"
#include "common/devices/steps.h"

#define PUMPED_MOLES 50.0
#define FLOOR_DRAIN_L 20

static Passage passage_to_cell(World *world, Thing *thing) {
    const End cell = end_of_place(world, thing_place(world, thing));
    return (Passage){world, port_end(world, thing, PORT_OWN), cell, thing_via(thing)};
}

static bool pipe_holds_liquid(const World *world, const Thing *thing) {
    const AtmosphereId pipe = port_end(world, thing, PORT_OWN).atmosphere;
    return pipe != NO_ID && atmosphere_liquid_l(&world->atmospheres, pipe) > 0;
}

static void let_out(World *world, Thing *thing) {
    if (!machine_is_sound_or_idles(world, thing)) return;
    if (!pipe_holds_liquid(world, thing)) {
        machine_try_idling(world, thing);
        return;
    }
    const Passage way = passage_to_cell(world, thing);
    drain_half(&way);
}

static void pump_out(World *world, Thing *thing) {
    if (!thing_is_running(thing) || !pipe_holds_liquid(world, thing)) return;
    const Passage way = passage_to_cell(world, thing);
    move_moles(&way, MATTER_ALL, PUMPED_MOLES);
}

static void check_network(World *world, Thing *thing) {
    if (machine_runs_or_idles(world, thing)) idle_pool_slot(&world->things, thing->pool_slot);
}

// Returns whether it took any.
static bool collect_liquid(World *world, Thing *thing, const Passage *own) {
    const Zone *zone = sealed_zone_of(&world->zones, own->to.atmosphere);
    if (zone && !(zone->traits & ATMOSPHERE_WET)) return false;
    Reach reach;
    reach_begin(&reach, &world->grid, thing_place(world, thing), true);
    double left_l = FLOOR_DRAIN_L;
    bool moved = false;
    for (Place place = reach_next(&reach); place != NO_ID && left_l > 0; place = reach_next(&reach)) {
        const AtmosphereId cell = place_atmosphere(&world->grid, place);
        const double there_l = cell == NO_ID ? 0 : atmosphere_liquid_l(&world->atmospheres, cell);
        if (there_l == 0) continue;
        const Passage way = {world, end_of_cell(world, cell), own->from, own->via};
        moved |= drain(&way, left_l);
        left_l -= there_l;
    }
    return moved;
}

static void drain_floor(World *world, Thing *thing) {
    if (!machine_is_sound_or_idles(world, thing)) return;
    const bool leaks = piece_leaks(world, thing);
    const Passage way = passage_to_cell(world, thing);
    if (way.to.atmosphere == NO_ID) return;
    bool moved = collect_liquid(world, thing, &way);
    moved |= transfer_mix(world, way.from, way.to, MATTER_GAS, way.via);
    if (!moved && !leaks) thing_try_idling(world, thing, way.from, way.to);
}

const ThingType passive_liquid_drain_type = {
    DEVICE("passive_liquid_drain", "StructurePassiveLiquidDrain"),
    .traits = TRAIT(VENT),
    .mounts_on_pipe = true,
    .ports = {PIPE_PORT(OWN, "pipe"), CELL_PORT},
    .tick = let_out,
};

const ThingType liquid_drain_type = {
    DEVICE("liquid_drain", "StructureLiquidDrain"),
    .traits = TRAIT(VENT),
    .draw_w = 50,
    .ports = {PIPE_PORT(OWN, "pipe"), CELL_PORT, POWER_AND_DATA_PORTS},
    .readings = {READINGS_OF(OUTPUT, OWN)},
    .before_mixing = pump_out,
    .tick = check_network,
};

const ThingType floor_drain_type = {
    DEVICE("floor_drain", "StructureFloorDrain"),    .traits = TRAIT(VENT), .thermal = PIECE_FACTORS(0.0108),
    .ports = {PIECE_PORT(FLOOR_DRAIN_L), CELL_PORT}, .tick = drain_floor,
};
