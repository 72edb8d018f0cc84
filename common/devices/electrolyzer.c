// Splits the water in its input into hydrogen and oxygen.
#include "common/devices/machine.h"
#include "common/devices/reaction.h"
#include "common/ic10/housing.h"
#include "common/things/power.h"

#define IDLE_W 50.0
#define WORKING_W 3600.0
#define SPLITTING_J 144000.0
#define J_PER_MOL_FROM_0_K 218048.66

typedef struct {
    int32_t mode;
    bool activate;
} Electrolyzer;

// Returns whether it worked.
static bool split(World *world, Thing *thing) {
    if (!machine_runs_or_idles(world, thing)) return false;
    const End input = port_end(world, thing, PORT_INPUT);
    const double water = atmosphere_moles(&world->atmospheres, input.atmosphere, SPECIES_WATER);
    if (THING_STATE(Electrolyzer, thing)->mode == MACHINE_IDLE || water == 0) {
        thing_try_idling(world, thing, input, no_end());
        return false;
    }
    const double water_k = atmosphere_temperature_k(&world->atmospheres, input.atmosphere);
    const double j_per_mol = J_PER_MOL_FROM_0_K - species_table[SPECIES_WATER].heat_capacity * water_k;
    const double moles = j_per_mol > 0 ? fmin(water, SPLITTING_J / j_per_mol) : water;
    Reaction reaction;
    reaction_begin(&reaction);
    reaction_add(&reaction, SPECIES_WATER, -moles, water_k);
    reaction_apply(&reaction, world, input, CAUSE_ELECTROLYSIS, thing);
    reaction_begin(&reaction);
    reaction_add(&reaction, SPECIES_HYDROGEN, moles * 2 / 3, ROOM_TEMPERATURE_K);
    reaction_add(&reaction, SPECIES_OXYGEN, moles / 3, ROOM_TEMPERATURE_K);
    reaction_apply(&reaction, world, port_end(world, thing, PORT_OUTPUT), CAUSE_ELECTROLYSIS, thing);
    return true;
}

static void tick(World *world, Thing *thing) {
    const bool works = split(world, thing);
    machine_set_flag(world, thing, &THING_STATE(Electrolyzer, thing)->activate, works);
    power_set_draw(world, thing, works ? WORKING_W : IDLE_W);
}

static const Member members[] = {
    WRITABLE_FIELD(Mode, Electrolyzer, mode, MACHINE_IDLE, MACHINE_ACTIVE),
    WRITABLE_FIELD(Activate, Electrolyzer, activate, 0, 1),
    CHIP_MEMBERS,
    {0},
};

const ThingType electrolyzer_type = {
    DEVICE("electrolyzer", "StructureElectrolyzer"),
    STATE(Electrolyzer, members),
    MACHINE_HOLDS_CHIP,
    .traits = TRAIT(FILTER),
    .draw_w = IDLE_W,
    .waste_heat = WASTES_NOTHING,
    .ports = {INPUT_AND_OUTPUT_PORTS, POWER_AND_DATA_PORTS},
    .readings = {READINGS_OF(INPUT, INPUT), READINGS_OF(OUTPUT, OUTPUT)},
    .tick = tick,
};
