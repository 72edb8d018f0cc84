// Blends two inputs. Setting is the first one's share of the volume drawn, in percent.
#include "common/devices/machine.h"

#define TICKS_TO_LEVEL 5.0 // it lets through this part of what the inputs' lead could push

enum { INPUTS = 2 };

static double total_volume_l(const World *world, const Side *side) {
    return world->atmospheres.volumes[side->end.atmosphere].total_l;
}

// How many times its plain draws it takes: more when the inputs' pressure leads the output's.
static double boost(const World *world, const Side in[INPUTS], const Side *out, const double shares[INPUTS],
                    const double draws[INPUTS]) {
    const double lead_kpa = shares[0] * in[0].pressure_kpa + shares[1] * in[1].pressure_kpa - out->pressure_kpa;
    double least = INFINITY;
    for (int i = 0; i < INPUTS; i++) {
        if (draws[i] == 0) continue;
        const double joint_l = 1 / (1 / total_volume_l(world, &in[i]) + 1 / total_volume_l(world, out));
        least = fmin(least, moles_for(lead_kpa / TICKS_TO_LEVEL, joint_l, in[i].temperature_k) / draws[i]);
    }
    return fmax(1, least);
}

static void tick(World *world, Thing *mixer) {
    Side in[INPUTS], out;
    if (!machine_runs_or_idles(world, mixer) || !side_of_port(world, mixer, PORT_INPUT, &in[0]) ||
        !side_of_port(world, mixer, PORT_INPUT2, &in[1]) || !side_of_port(world, mixer, PORT_OUTPUT, &out))
        return;
    const double first_share = pipe_device_setting(mixer) / WHOLE_PERCENT;
    const double shares[INPUTS] = {first_share, 1 - first_share};
    double draws[INPUTS];
    double most = INFINITY; // if one input runs short, both draws shrink, so that the blend stays right
    for (int i = 0; i < INPUTS; i++) {
        draws[i] = moles_for(ONE_ATMOSPHERE_KPA, shares[i] * STROKE_VOLUME_L, in[i].temperature_k);
        if (shares[i] == 0) continue;
        if (draws[i] == 0) {
            thing_try_idling(world, mixer, in[0].end, in[1].end);
            return;
        }
        most = fmin(most, atmosphere_total_moles(&world->atmospheres, in[i].end.atmosphere) / draws[i]);
    }
    const double scale = fmin(most, boost(world, in, &out, shares, draws));
    for (int i = 0; i < INPUTS; i++)
        transfer_moles(world, in[i].end, out.end, MATTER_ALL, scale * draws[i], thing_via(mixer));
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
