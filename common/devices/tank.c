// An atmosphere of its own, always open to its pipe network, and to its cell once it has burst.
#include "common/devices/device.h"

static void tick(World *world, Thing *tank) {
    const End own = thing_end(world, tank), pipe = end_of_pipe(world, tank->pipes[PORT_OWN]);
    bool moved = transfer_mix(world, own, pipe, MATTER_ALL, thing_via(tank));
    End cell = end_of_cell(world, NO_ID);
    if (thing_is_burst(tank) && world->rules.damage) {
        cell = end_of_place(world, thing_place(world, tank));
        if (cell.atmosphere == NO_ID) return; // nothing would wake it when its cell is freed
        moved |= transfer_mix(world, own, cell, MATTER_ALL, thing_via(tank));
    }
    if (!moved) thing_try_idling(world, tank, cell, pipe);
}

static const Member members[] = {VOLUME_FIELD, {0}};

static const SizedFactors big_tank[] = {{50000, {4.245, 0.1698, 8.49}}, {.from_l = 0}};

const ThingType tank_type = {
    DEVICE("tank", "StructureTankSmall"),
    .traits = TRAIT(TANK),
    .thermal = {0.745, 0.0298, 1.49},
    .larger_sizes = big_tank,
    .members = members,
    .ports = {PIPE_PORT(OWN, "pipe"), VESSEL_PORT(6000, .is_resizable = true), DATA_PORT},
    .readings = {READINGS_OF(OWN, VESSEL), READINGS_OF(OUTPUT, OWN)},
    .tick = tick,
};
