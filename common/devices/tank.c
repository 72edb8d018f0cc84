// An atmosphere of its own, always open to its pipe network.
#include "common/devices/device.h"

static void tick(World *world, Thing *tank) {
    const End own = thing_end(world, tank), pipe = end_of_pipe(world, tank->pipes[PORT_OWN]);
    if (!transfer_mix(world, own, pipe, MATTER_ALL, thing_via(tank))) thing_try_idling(world, tank, own, pipe);
}

const ThingType tank_type = {
    DEVICE("tank", "StructureTankSmall", KEY_PIPE | KEY_VOLUME | KEY_GAS),
    .own_volume_l = 6000,
    .fields = (const FieldRule[]){{.field = FIELD_Volume}, {0}},
    .reading_ports = 1 << PORT_OWN,
    .tick = tick,
};
