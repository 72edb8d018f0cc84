// Valves join two networks, each by one step. Their Setting is held, and does nothing.
#include "common/devices/machine.h"
#include "common/devices/steps.h"

#define MOST_SETTING 100

typedef struct {
    bool (*step)(const Passage *way);
} ValveFigures;

static bool pool(const Passage *way) { return transfer_mix(way->world, way->from, way->to, MATTER_ALL, way->via); }

static void tick(World *world, Thing *valve) {
    if (!(valve->type->traits & TRAIT(IGNORES_ON)) && !thing_runs_or_idles(world, valve)) return;
    if (!machine_is_sound_or_idles(world, valve)) return;
    const ValveFigures *figures = valve->type->figures;
    const Passage way = passage_of(world, valve, PORT_INPUT, PORT_OUTPUT);
    if (!figures->step(&way)) machine_try_idling(world, valve);
}

static const Member members[] = {PIPE_DEVICE_MEMBERS(MOST_SETTING), {0}};

#define LIMIT_OF_pool "both sides already hold the same"
#define LIMIT_OF_level_gas "its input's pressure is not above its output's"
#define LIMIT_OF_level_liquid_and_gas "its input has neither more liquid nor more pressure than its output"
#define LIMIT_OF_drain_half "its input has no liquid, or its output no room for it"

// clang-format off
#define VALVE(type_name, prefab_name, its_step, more_traits, watts, wiring)                                            \
    const ThingType type_name##_type = {                                                                               \
        DEVICE(#type_name, prefab_name), STATE(PipeDevice, members), .draw_w = (watts),                                \
        .traits = TRAIT(VALVE) | TRAIT(IGNORES_SETTING) | (more_traits), .figures = &(const ValveFigures){its_step},   \
        .ports = {INPUT_AND_OUTPUT_PORTS, wiring}, .tick = tick, .limit = LIMIT_OF_##its_step}

VALVE(valve, "StructureValve", pool, 0, 0, DATA_PORT);
VALVE(digital_valve, "StructureDigitalValve", pool, 0, 5, POWER_AND_DATA_PORTS);
VALVE(one_way_valve, "StructurePipeOneWayValve", level_gas, TRAIT(IGNORES_ON), 0, DATA_PORT);
VALVE(one_way_valve_lever, "StructurePipeOneWayValveLever", level_gas, 0, 0, DATA_PORT);
VALVE(liquid_one_way_valve, "StructureLiquidPipeOneWayValve", level_liquid_and_gas, TRAIT(IGNORES_ON), 0, DATA_PORT);
VALVE(liquid_one_way_valve_lever, "StructurePipeLiquidOneWayValveLever", level_liquid_and_gas, 0, 0, DATA_PORT);
VALVE(condensation_valve, "StructureCondensationValve", drain_half, 0, 0, DATA_PORT);
VALVE(expansion_valve, "StructureExpansionValve", drain_half, 0, 0, DATA_PORT);
// clang-format on
