// Valves join two networks. Their Setting is held, and does nothing.
#include "common/devices/pipe_device.h"

#define MOST_SETTING 100

static void join(World *world, Thing *valve) {
    if (!thing_runs_or_idles(world, valve)) return;
    const End in = end_of_pipe(world, valve->pipes[PORT_INPUT]), out = end_of_pipe(world, valve->pipes[PORT_OUTPUT]);
    if (!transfer_mix(world, in, out, MATTER_ALL, thing_via(valve))) thing_try_idling(world, valve, in, out);
}

static void pass_forward(World *world, Thing *valve) {
    Side in, out;
    if (!side_of_port(world, valve, PORT_INPUT, &in) || !side_of_port(world, valve, PORT_OUTPUT, &out)) return;
    if (!transfer_moles(world, in.end, out.end, MATTER_GAS, levelling_moles(&in, &out), thing_via(valve)))
        thing_try_idling(world, valve, in.end, out.end);
}

static const Member members[] = {PIPE_DEVICE_MEMBERS(MOST_SETTING), {0}};

const ThingType valve_type = {
    DEVICE("valve", "StructureValve"),
    STATE(PipeDevice, members),
    .traits = TRAIT(VALVE) | TRAIT(IGNORES_SETTING),
    .ports = {INPUT_AND_OUTPUT_PORTS, DATA_PORT},
    .tick = join,
};

const ThingType digital_valve_type = {
    DEVICE("digital_valve", "StructureDigitalValve"),        STATE(PipeDevice, members),
    .traits = TRAIT(VALVE) | TRAIT(IGNORES_SETTING),         .draw_w = 5,
    .ports = {INPUT_AND_OUTPUT_PORTS, POWER_AND_DATA_PORTS}, .tick = join,
};

const ThingType one_way_valve_type = {
    DEVICE("one_way_valve", "StructurePipeOneWayValve"),
    STATE(PipeDevice, members),
    .traits = TRAIT(VALVE) | TRAIT(IGNORES_SETTING) | TRAIT(IGNORES_ON),
    .ports = {INPUT_AND_OUTPUT_PORTS, DATA_PORT},
    .tick = pass_forward,
};
