// A pressure regulator fills its output up to Setting. A back pressure regulator drains its input down to it.
#include "common/devices/pipe_device.h"

static void tick(World *world, Thing *regulator) {
    Side in, out;
    if (!thing_runs_or_idles(world, regulator) || !side_of_port(world, regulator, PORT_INPUT, &in) ||
        !side_of_port(world, regulator, PORT_OUTPUT, &out))
        return;
    const double wanted = regulator->kind == THING_PRESSURE_REGULATOR
                              ? moles_for(regulator->setting - out.pressure_kpa, out.gas_l, in.temperature_k)
                              : moles_for(in.pressure_kpa - regulator->setting, in.gas_l, in.temperature_k);
    // It pumps slowly against the pressure, and lets gas through faster with it.
    const double most =
        fmax(moles_for(ONE_ATMOSPHERE_KPA, STROKE_VOLUME_L, in.temperature_k), levelling_moles(&in, &out) / 4);
    if (!transfer_moles(world, in.end, out.end, MATTER_GAS, fmin(most, wanted), thing_via(regulator)))
        thing_try_idling(world, regulator, in.end, out.end);
}

#define REGULATOR(type_name, prefab_name)                                                                              \
    {                                                                                                                  \
        POWERED_DEVICE(type_name, prefab_name, KEY_INPUT | KEY_OUTPUT, 100),                                           \
            .fields = PIPE_DEVICE_FIELDS(MOST_PIPE_PRESSURE_KPA), .tick = tick                                         \
    }

const ThingType pressure_regulator_type = REGULATOR("pressure_regulator", "StructurePressureRegulator");
const ThingType back_pressure_regulator_type = REGULATOR("back_pressure_regulator", "StructureBackPressureRegulator");
