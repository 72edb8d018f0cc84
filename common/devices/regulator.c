// A regulator fills its output up to Setting, and a back regulator drains its input down to it. Setting is a pressure,
// or for liquid the percentage of the volume that it fills.
#include "common/devices/machine.h"
#include "common/devices/steps.h"

static void tick_gas(World *world, Thing *regulator) {
    if (!machine_runs_or_idles(world, regulator)) return;
    const Regulation *regulation = regulator->type->figures;
    const Passage way = passage_of(world, regulator, PORT_INPUT, PORT_OUTPUT);
    if (!regulate_gas(&way, *regulation, pipe_device_setting(regulator))) machine_try_idling(world, regulator);
}

static void tick_liquid(World *world, Thing *regulator) {
    if (!machine_runs_or_idles(world, regulator)) return;
    const Regulation *regulation = regulator->type->figures;
    const Passage way = passage_of(world, regulator, PORT_INPUT, PORT_OUTPUT);
    if (regulate_liquid(&way, *regulation, pipe_device_setting(regulator)))
        level_gas(&way);
    else
        machine_try_idling(world, regulator);
}

static const Member gas_members[] = {PIPE_DEVICE_MEMBERS(MOST_PIPE_PRESSURE_KPA), {0}};
static const Member liquid_members[] = {PIPE_DEVICE_MEMBERS(WHOLE_PERCENT), {0}};

#define LIMIT_IF_HOLDS_OUTPUT "its output has reached Setting, or its input has nothing that it can move"
#define LIMIT_IF_HOLDS_INPUT "its input is not above Setting"

// clang-format off
#define REGULATOR(type_name, prefab_name, matter, regulation)                                                          \
    const ThingType type_name##_type = {                                                                               \
        DEVICE(#type_name, prefab_name), STATE(PipeDevice, matter##_members), .traits = TRAIT(PUMP), .draw_w = 100,    \
        .figures = &(const Regulation){regulation}, .ports = {INPUT_AND_OUTPUT_PORTS, POWER_AND_DATA_PORTS},           \
        .limit = LIMIT_IF_##regulation, .tick = tick_##matter}

REGULATOR(pressure_regulator, "StructurePressureRegulator", gas, HOLDS_OUTPUT);
REGULATOR(back_pressure_regulator, "StructureBackPressureRegulator", gas, HOLDS_INPUT);
REGULATOR(pressurant_valve, "StructurePressurantValve", gas, HOLDS_OUTPUT);
REGULATOR(purge_valve, "StructurePurgeValve", gas, HOLDS_INPUT);
REGULATOR(liquid_regulator, "StructureLiquidPressureRegulator", liquid, HOLDS_OUTPUT);
REGULATOR(back_liquid_regulator, "StructureBackLiquidPressureRegulator", liquid, HOLDS_INPUT);
// clang-format on
