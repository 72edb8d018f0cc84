// Pumps move Setting litres of their input each tick, whatever the pressures.
#include "common/devices/machine.h"
#include "common/devices/steps.h"

#define MOST_TURBO_L 100.0

enum { MODE_FORWARDS, MODE_BACKWARDS };

typedef struct {
    double setting;
    int32_t mode; // only a turbo pump has it as a member
} Pump;

typedef struct {
    double w_per_l;
    bool is_for_liquid;
} PumpFigures;

static void tick(World *world, Thing *thing) {
    if (!machine_runs_or_idles(world, thing)) return;
    const Pump *pump = THING_STATE(Pump, thing);
    const PumpFigures *figures = thing->type->figures;
    const Port from = pump->mode == MODE_BACKWARDS ? PORT_OUTPUT : PORT_INPUT;
    const Port to = pump->mode == MODE_BACKWARDS ? PORT_INPUT : PORT_OUTPUT;
    const Passage way = passage_of(world, thing, from, to);
    bool moved;
    if (figures->is_for_liquid || world->pipes.items[thing->pipes[to]].is_for_liquid) {
        moved = move_liquid(&way, pump->setting);
        moved |= level_gas(&way);
    } else {
        moved = move_litres(&way, MATTER_ALL, pump->setting);
    }
    if (!moved) machine_try_idling(world, thing);
}

static void written(World *world, Thing *pump, Field field, double before) {
    (void)world;
    (void)before;
    const PumpFigures *figures = pump->type->figures;
    if (field == FIELD_Setting) pump->draw_w = pump->type->draw_w + figures->w_per_l * THING_STATE(Pump, pump)->setting;
}

static bool ignores_rewrite(const Thing *pump, Field field) {
    (void)pump;
    (void)field;
    return true;
}

static const Member plain_members[] = {ON_FIELD, SETTING_FIELDS(Pump, STROKE_VOLUME_L), {0}};
static const Member pad_members[] = {ON_FIELD, SETTING_FIELDS(Pump, MOST_TURBO_L), {0}};
static const Member turbo_members[] = {
    SETTING_FIELDS(Pump, MOST_TURBO_L),
    WRITABLE_FIELD(Mode, Pump, mode, MODE_FORWARDS, MODE_BACKWARDS),
    {0},
};

// clang-format off
#define PUMP(type_name, prefab_name, members, base_w, watts_per_l, for_liquid)                                         \
    const ThingType type_name##_type = {                                                                               \
        DEVICE(#type_name, prefab_name), STATE(Pump, members), .traits = TRAIT(PUMP), .draw_w = (base_w),              \
        .figures = &(const PumpFigures){watts_per_l, for_liquid},                                                      \
        .ports = {INPUT_AND_OUTPUT_PORTS, POWER_AND_DATA_PORTS},                                                       \
        .tick = tick, .written = written, .ignores_rewrite = ignores_rewrite,                                          \
        .limit = "its Setting is 0, or it has nothing that it can move"}

PUMP(volume_pump, "StructureVolumePump", plain_members, 0, 20, false);
PUMP(liquid_volume_pump, "StructureLiquidVolumePump", plain_members, 0, 20, true);
PUMP(turbo_volume_pump, "StructureTurboVolumePump", turbo_members, 200, 6, false);
PUMP(liquid_turbo_volume_pump, "StructureLiquidTurboVolumePump", turbo_members, 200, 6, true);
PUMP(pad_inward_connector, "Landingpad_GasConnectorInwardPiece", pad_members, 0, 0, false);
PUMP(pad_outward_connector, "Landingpad_GasConnectorOutwardPiece", pad_members, 0, 0, false);
// clang-format on
