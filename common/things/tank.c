// An atmosphere of its own, always open to its pipe network.
#include "common/things/device.h"

static void tick(World *world, Thing *tank) {
    transfer_mix(world, thing_end(world, tank), end_of_pipe(world, tank->pipes[PORT_OWN]), MATTER_ALL, thing_via(tank));
}

const ThingType tank_type = {
    DEVICE("tank", "StructureTankSmall", KEY_PIPE | KEY_VOLUME | KEY_GAS),
    .own_volume_l = 6000,
    .fields = (const FieldRule[]){{.field = FIELD_Volume}, {0}},
    .reading_ports = 1 << PORT_OWN,
    .tick = tick,
};
