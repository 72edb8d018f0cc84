// A pressure regulator fills its output up to Setting. A back pressure regulator drains its input down to it.
#include "common/devices/pipe_device.h"

static void regulate(World *world, Thing *regulator, bool holds_output) {
    Side in, out;
    if (!thing_runs_or_idles(world, regulator) || !side_of_port(world, regulator, PORT_INPUT, &in) ||
        !side_of_port(world, regulator, PORT_OUTPUT, &out))
        return;
    const double setting_kpa = pipe_device_setting(regulator);
    const double wanted = holds_output ? moles_for(setting_kpa - out.pressure_kpa, out.gas_l, in.temperature_k)
                                       : moles_for(in.pressure_kpa - setting_kpa, in.gas_l, in.temperature_k);
    // It pumps slowly against the pressure, and lets gas through faster with it.
    const double most =
        fmax(moles_for(ONE_ATMOSPHERE_KPA, STROKE_VOLUME_L, in.temperature_k), levelling_moles(&in, &out) / 4);
    if (!transfer_moles(world, in.end, out.end, MATTER_GAS, fmin(most, wanted), thing_via(regulator)))
        thing_try_idling(world, regulator, in.end, out.end);
}

static void fill_output(World *world, Thing *regulator) { regulate(world, regulator, true); }
static void drain_input(World *world, Thing *regulator) { regulate(world, regulator, false); }

static const Member members[] = {PIPE_DEVICE_MEMBERS(MOST_PIPE_PRESSURE_KPA), {0}};

#define REGULATOR(type_name, prefab_name, its_tick)                                                                    \
    {                                                                                                                  \
        DEVICE(type_name, prefab_name), STATE(PipeDevice, members),                                                    \
            .traits = TRAIT(PUMP), .draw_w = 100, .ports = {INPUT_AND_OUTPUT_PORTS, POWER_AND_DATA_PORTS},             \
            .tick = (its_tick)                                                                                         \
    }

const ThingType pressure_regulator_type = REGULATOR("pressure_regulator", "StructurePressureRegulator", fill_output);
const ThingType back_pressure_regulator_type =
    REGULATOR("back_pressure_regulator", "StructureBackPressureRegulator", drain_input);
