// Blends two inputs. Setting is the first one's share of the volume drawn, in percent.
#include "common/devices/pipe_device.h"

#define WHOLE_PERCENT 100.0

static void tick(World *world, Thing *mixer) {
    Side in[2], out;
    if (!thing_runs_or_idles(world, mixer) || !side_of_port(world, mixer, PORT_INPUT, &in[0]) ||
        !side_of_port(world, mixer, PORT_INPUT2, &in[1]) || !side_of_port(world, mixer, PORT_OUTPUT, &out))
        return;
    const double shares[2] = {pipe_device_setting(mixer) / WHOLE_PERCENT,
                              1 - pipe_device_setting(mixer) / WHOLE_PERCENT};
    double wanted[2], scale = 1; // if one input runs short, both shrink, so that the blend stays right
    for (int i = 0; i < 2; i++) {
        wanted[i] = moles_for(ONE_ATMOSPHERE_KPA, shares[i] * STROKE_VOLUME_L, in[i].temperature_k);
        const double there = atmosphere_gas_moles(&world->atmospheres, in[i].end.atmosphere);
        if (shares[i] > 0 && there <= wanted[i]) scale = fmin(scale, there > 0 ? there / wanted[i] : 0);
    }
    for (int i = 0; i < 2; i++)
        transfer_moles(world, in[i].end, out.end, MATTER_GAS, scale * wanted[i], thing_via(mixer));
}

static const Member members[] = {PIPE_DEVICE_MEMBERS(WHOLE_PERCENT, .initial = WHOLE_PERCENT / 2), {0}};

const ThingType gas_mixer_type = {
    DEVICE("gas_mixer", "StructureGasMixer"),
    STATE(PipeDevice, members),
    .traits = TRAIT(PUMP),
    .draw_w = 100,
    .ports = {INPUT_AND_OUTPUT_PORTS, PIPE_PORT(INPUT2, "input2"), POWER_AND_DATA_PORTS},
    .tick = tick,
};
