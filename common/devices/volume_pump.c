// Moves Setting litres of its input each tick, whatever the pressures.
#include "common/devices/pipe_device.h"

#define W_PER_L 20.0

static void tick(World *world, Thing *pump) {
    const End in = end_of_pipe(world, pump->pipes[PORT_INPUT]), out = end_of_pipe(world, pump->pipes[PORT_OUTPUT]);
    if (!thing_runs_or_idles(world, pump) || in.atmosphere == NO_ID) return;
    const double fraction = pump->setting / world->atmospheres.volumes[in.atmosphere].total_l;
    if (!transfer_fraction(world, in, out, MATTER_ALL, fraction, thing_via(pump)))
        thing_try_idling(world, pump, in, out);
}

static void written(World *world, Thing *pump, Field field, double before) {
    (void)world;
    (void)before;
    if (field == FIELD_Setting) pump->draw_w = W_PER_L * pump->setting;
}

static bool ignores_rewrite(const Thing *pump, Field field) {
    (void)pump;
    (void)field;
    return true;
}

const ThingType volume_pump_type = {
    POWERED_DEVICE("volume_pump", "StructureVolumePump", KEY_INPUT | KEY_OUTPUT, 0),
    .fields = PIPE_DEVICE_FIELDS(STROKE_VOLUME_L),
    .tick = tick,
    .written = written,
    .ignores_rewrite = ignores_rewrite,
};
