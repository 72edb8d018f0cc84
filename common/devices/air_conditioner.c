// Takes gas from its input, heats or cools it against its waste network, and passes it to its output.
#include "common/devices/efficiency.h"
#include "common/devices/machine.h"
#include "common/devices/steps.h"
#include "common/ic10/housing.h"
#include "common/things/power.h"

#define VESSEL_L 100.0
#define STROKE_KPA 750.0
#define MOST_GOAL_K 1272.15
#define NEAR_ENOUGH_K 1.0
#define PUMPED_J 14000.0
#define PRESSURE_HANDICAP 0.1
#define IDLE_W 10.0
#define WORKING_W 355.0

typedef struct {
    double setting;
    int32_t mode;
    double across, operating, pressure; // the three efficiencies, as they last were
} AirConditioner;

static void condition(World *world, Thing *thing, const Side *in, const Side *waste) {
    AirConditioner *unit = THING_STATE(AirConditioner, thing);
    const double towards_gas = unit->setting > in->temperature_k ? 1 : -1;
    const double atmospheres = fmin(in->pressure_kpa, waste->pressure_kpa) / ONE_ATMOSPHERE_KPA;
    unit->across = efficiency_across(towards_gas * (waste->temperature_k - in->temperature_k));
    unit->operating = fmin(efficiency_at(in->temperature_k), efficiency_at(waste->temperature_k));
    unit->pressure = maths_clamp(atmospheres - PRESSURE_HANDICAP, 0, 1);
    thing_changed(world, thing);

    const Passage inlet = passage_of(world, thing, PORT_INPUT, PORT_VESSEL);
    const double heat_j = PUMPED_J * unit->across * unit->operating * unit->pressure;
    move_moles(&inlet, MATTER_ALL, moles_for(STROKE_KPA, VESSEL_L, in->temperature_k));
    transfer_heat_between(world, waste->end, inlet.to, towards_gas * heat_j, inlet.via);
    transfer_fraction(world, inlet.to, port_end(world, thing, PORT_OUTPUT), MATTER_ALL, 1, inlet.via);
}

// Returns whether it worked.
static bool work(World *world, Thing *thing) {
    const AirConditioner *unit = THING_STATE(AirConditioner, thing);
    if (unit->mode == MACHINE_ACTIVE && thing_is_running(thing) && !machine_has_networks(thing))
        thing_write(world, thing, FIELD_Mode, MACHINE_IDLE);
    Side in, waste;
    if (!machine_runs_or_idles(world, thing) || !side_of_port(world, thing, PORT_INPUT, &in) ||
        !side_of_port(world, thing, PORT_OUTPUT2, &waste))
        return false;
    if (unit->mode == MACHINE_IDLE || in.temperature_k == 0 || fabs(unit->setting - in.temperature_k) < NEAR_ENOUGH_K) {
        thing_try_idling(world, thing, in.end, no_end());
        return false;
    }
    condition(world, thing, &in, &waste);
    return true;
}

static void tick(World *world, Thing *thing) { power_set_draw(world, thing, work(world, thing) ? WORKING_W : IDLE_W); }

static const Member members[] = {
    SETTING_FIELDS(AirConditioner, MOST_GOAL_K, .initial = ROOM_TEMPERATURE_K),
    WRITABLE_FIELD(Mode, AirConditioner, mode, MACHINE_IDLE, MACHINE_ACTIVE),
    READ_ONLY_FIELD(TemperatureDifferentialEfficiency, AirConditioner, across),
    READ_ONLY_FIELD(OperationalTemperatureEfficiency, AirConditioner, operating),
    READ_ONLY_FIELD(PressureEfficiency, AirConditioner, pressure),
    CHIP_MEMBERS,
    {0},
};

const ThingType air_conditioner_type = {
    DEVICE("air_conditioner", "StructureAirConditioner"),
    STATE(AirConditioner, members),
    MACHINE_HOLDS_CHIP,
    .traits = TRAIT(COOLER),
    .draw_w = IDLE_W,
    .waste_heat = WASTES_NOTHING,
    .thermal = {0.52, 0.52, 0.52},
    .ports = {INPUT_AND_OUTPUT_PORTS, PIPE_PORT(OUTPUT2, "waste"), VESSEL_PORT(VESSEL_L), POWER_AND_DATA_PORTS},
    .readings = {READINGS_OF(INPUT, INPUT), READINGS_OF(OUTPUT, OUTPUT), READINGS_OF(OUTPUT2, OUTPUT2)},
    .limit = "its input is within 1 K of Setting",
    .tick = tick,
};
