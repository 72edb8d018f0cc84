// Combustors draw fuel into their vessel, burn nearly all of it at once, and let the exhaust out in the next tick.
#include "common/devices/machine.h"
#include "common/devices/steps.h"
#include "common/ic10/housing.h"
#include "common/thermo/fire.h"

#define VESSEL_L 100
#define LEAST_FUEL_MOLES 0.0003
#define BURNT_SHARE 0.99
#define BLENDING_KPA 1000.0

typedef struct {
    int32_t mode;
    bool activate;
    double setting; // only the combustor with two inputs has it as a member
} Combustor;

static bool burn_one_input(World *world, Thing *thing) {
    const Passage inlet = passage_of(world, thing, PORT_INPUT, PORT_VESSEL);
    Side in;
    if (!side_of_end(world, inlet.from, &in) ||
        atmosphere_total_moles(&world->atmospheres, in.end.atmosphere) < LEAST_FUEL_MOLES)
        return false;
    move_moles(&inlet, MATTER_ALL,
               boosted_stroke_moles(&in, atmosphere_pressure_kpa(&world->atmospheres, thing->atmosphere)));
    burn_share(world, inlet.to, BURNT_SHARE, inlet.via);
    return true;
}

static bool burn_two_inputs(World *world, Thing *thing) {
    const Atmospheres *atmospheres = &world->atmospheres;
    const Passage first = passage_of(world, thing, PORT_INPUT, PORT_VESSEL);
    const Passage second = passage_of(world, thing, PORT_INPUT2, PORT_VESSEL);
    const double first_moles = atmosphere_total_moles(atmospheres, first.from.atmosphere);
    const double second_moles = atmosphere_total_moles(atmospheres, second.from.atmosphere);
    if (first_moles + second_moles < LEAST_FUEL_MOLES) return false;
    const double moles = moles_for(BLENDING_KPA, STROKE_VOLUME_L, mean_temperature_k(world, first.from, second.from));
    // Either input makes up what the other lacks.
    const double asked = moles * THING_STATE(Combustor, thing)->setting / WHOLE_PERCENT;
    const double from_first = fmin(first_moles, fmax(asked, moles - second_moles));
    move_moles(&first, MATTER_ALL, from_first);
    move_moles(&second, MATTER_ALL, moles - from_first);
    burn_share(world, first.to, BURNT_SHARE, first.via);

    Gas change;
    const SpeciesSet changed =
        world->rules.phase_change ? phase_plan(&world->phases, atmospheres, thing->atmosphere, &change) : 0;
    if (changed) transfer_change_by(world, first.to, CAUSE_PHASE, changed, &change, first.via);
    return true;
}

// Returns whether it drew fuel.
static bool work(World *world, Thing *thing) {
    if (!machine_runs_or_idles(world, thing)) return false;
    const Passage outlet = passage_of(world, thing, PORT_VESSEL, PORT_OUTPUT);
    const bool exhausted = level_liquid_and_gas(&outlet);
    const bool has_two_inputs = type_has_port(thing->type, PORT_INPUT2);
    const bool drew = THING_STATE(Combustor, thing)->mode == MACHINE_ACTIVE &&
                      (has_two_inputs ? burn_two_inputs(world, thing) : burn_one_input(world, thing));
    if (!exhausted && !drew) machine_try_idling(world, thing);
    return drew;
}

static void tick(World *world, Thing *thing) {
    machine_set_flag(world, thing, &THING_STATE(Combustor, thing)->activate, work(world, thing));
}

#define COMBUSTOR_MEMBERS                                                                                              \
    WRITABLE_FIELD(Mode, Combustor, mode, MACHINE_IDLE, MACHINE_ACTIVE),                                               \
        WRITABLE_FIELD(Activate, Combustor, activate, 0, 1), CHIP_MEMBERS

static const Member one_input_members[] = {COMBUSTOR_MEMBERS, {0}};
static const Member two_input_members[] = {
    COMBUSTOR_MEMBERS,
    SETTING_FIELDS(Combustor, WHOLE_PERCENT, .initial = WHOLE_PERCENT / 2),
    {0},
};

// clang-format off
#define COMBUSTOR(type_name, prefab_name, members)                                                                     \
    DEVICE(type_name, prefab_name), STATE(Combustor, members), MACHINE_HOLDS_CHIP, .traits = TRAIT(BURNER),            \
    .draw_w = 1200, .waste_heat = WASTES_NOTHING, .thermal = {0.5, 0.5, 0.5}, .tick = tick
#define COMBUSTOR_PORTS INPUT_AND_OUTPUT_PORTS, VESSEL_PORT(VESSEL_L), POWER_AND_DATA_PORTS
#define COMBUSTOR_READINGS READINGS_OF(OWN, VESSEL), READINGS_OF(INPUT, INPUT), READINGS_OF(OUTPUT, OUTPUT)
// clang-format on

const ThingType h2_combustor_type = {
    COMBUSTOR("h2_combustor", "H2Combustor", one_input_members),
    .ports = {COMBUSTOR_PORTS},
    .readings = {COMBUSTOR_READINGS},
};

const ThingType combustor_type = {
    COMBUSTOR("combustor", "StructureCombustor", two_input_members),
    .ports = {COMBUSTOR_PORTS, PIPE_PORT(INPUT2, "input2")},
    .readings = {COMBUSTOR_READINGS, READINGS_OF(INPUT2, INPUT2)},
};
