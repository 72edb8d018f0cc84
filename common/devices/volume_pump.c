// Moves Setting litres of its input each tick, whatever the pressures.
#include "common/devices/pipe_device.h"

#define W_PER_L 20.0

static void tick(World *world, Thing *pump) {
    const End in = end_of_pipe(world, pump->pipes[PORT_INPUT]), out = end_of_pipe(world, pump->pipes[PORT_OUTPUT]);
    if (!thing_runs_or_idles(world, pump) || in.atmosphere == NO_ID) return;
    const double fraction = pipe_device_setting(pump) / world->atmospheres.volumes[in.atmosphere].total_l;
    if (!transfer_fraction(world, in, out, MATTER_ALL, fraction, thing_via(pump)))
        thing_try_idling(world, pump, in, out);
}

static void written(World *world, Thing *pump, Field field, double before) {
    (void)world;
    (void)before;
    if (field == FIELD_Setting) pump->draw_w = W_PER_L * pipe_device_setting(pump);
}

static bool ignores_rewrite(const Thing *pump, Field field) {
    (void)pump;
    (void)field;
    return true;
}

static const Member members[] = {PIPE_DEVICE_MEMBERS(STROKE_VOLUME_L), {0}};

const ThingType volume_pump_type = {
    DEVICE("volume_pump", "StructureVolumePump"),
    STATE(PipeDevice, members),
    .traits = TRAIT(PUMP),
    .ports = {INPUT_AND_OUTPUT_PORTS, POWER_AND_DATA_PORTS},
    .tick = tick,
    .written = written,
    .ignores_rewrite = ignores_rewrite,
};
