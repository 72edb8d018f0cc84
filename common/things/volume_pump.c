// Moves Setting litres of its input each tick, whatever the pressures.
#include "common/things/pipe_device.h"

#define W_PER_L 20.0

static void tick(World *world, Thing *pump) {
    const End in = end_of_pipe(world, pump->pipes[PORT_INPUT]);
    if (!thing_is_running(pump) || in.atmosphere == NO_ID) return;
    transfer_fraction(world, in, end_of_pipe(world, pump->pipes[PORT_OUTPUT]), MATTER_ALL,
                      pump->setting / world->atmospheres.volumes[in.atmosphere].total_l, thing_via(pump));
}

static void written(World *world, Thing *pump, Field field, double before) {
    (void)world;
    (void)before;
    if (field == FIELD_Setting) pump->draw_w = W_PER_L * pump->setting;
}

const ThingType volume_pump_type = {
    POWERED_DEVICE("volume_pump", "StructureVolumePump", KEY_INPUT | KEY_OUTPUT, 0),
    .fields = PIPE_DEVICE_FIELDS(SWEPT_VOLUME_L),
    .tick = tick,
    .written = written,
};
