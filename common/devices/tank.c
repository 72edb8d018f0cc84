// An atmosphere of its own, always open to its pipe network.
#include "common/devices/device.h"

static void tick(World *world, Thing *tank) {
    const End own = thing_end(world, tank), pipe = end_of_pipe(world, tank->pipes[PORT_OWN]);
    if (!transfer_mix(world, own, pipe, MATTER_ALL, thing_via(tank))) thing_try_idling(world, tank, own, pipe);
}

static const Member members[] = {VOLUME_FIELD, {0}};

const ThingType tank_type = {
    DEVICE("tank", "StructureTankSmall"),
    .traits = TRAIT(TANK),
    .members = members,
    .ports = {PIPE_PORT(OWN, "pipe"), VESSEL_PORT(6000, .is_resizable = true), DATA_PORT},
    .readings = {READINGS_OF(OWN, VESSEL), READINGS_OF(OUTPUT, OWN)},
    .tick = tick,
};
