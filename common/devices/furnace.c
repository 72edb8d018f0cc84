// Furnaces, as vessels in which gas burns. Smelting is left out. A port with no network is skipped.
#include "common/devices/machine.h"
#include "common/devices/steps.h"
#include "common/thermo/fire.h"

#define VESSEL_L 1000
#define SPARK_J 5.0
#define FLOW_KPA ONE_ATMOSPHERE_KPA
#define MOST_PUMPED_L 100
#define W_PER_L 1.0

typedef struct {
    int32_t activate;
    double input_l, output_l; // only the advanced furnace has these as members
} Furnace;

// Gas flows back from an output at a higher pressure. Otherwise pollutant leaves ahead of the rest.
static bool breathe_through_output(const Passage *outlet) {
    Side own, out;
    if (!side_of_end(outlet->world, outlet->from, &own) || !side_of_end(outlet->world, outlet->to, &out)) return false;
    const double gap_kpa = fmin(FLOW_KPA, fabs(own.pressure_kpa - out.pressure_kpa));
    const double larger_k = own.gas_l >= out.gas_l ? own.temperature_k : out.temperature_k;
    const double moles = moles_for(gap_kpa, fmin(own.gas_l, out.gas_l), larger_k);
    if (out.pressure_kpa > own.pressure_kpa) {
        const Passage back = passage_reversed(*outlet);
        const bool moved = move_moles(&back, MATTER_GAS, moles);
        return exchange(&back, INFINITY) || moved;
    }
    const double pollutant = atmosphere_moles(&outlet->world->atmospheres, own.end.atmosphere, SPECIES_POLLUTANT);
    return pollutant > 0 &&
           transfer_species(outlet->world, own.end, out.end, 1U << SPECIES_POLLUTANT, moles / pollutant, outlet->via);
}

static void tick_plain(World *world, Thing *furnace) {
    const Passage inlet = passage_of(world, furnace, PORT_INPUT, PORT_VESSEL);
    const Passage outlet = passage_of(world, furnace, PORT_VESSEL, PORT_OUTPUT);
    const Passage liquid_outlet = passage_of(world, furnace, PORT_VESSEL, PORT_OUTPUT2);
    bool moved = breathe_through_output(&outlet);
    moved |= level_gas_by(&outlet, FLOW_KPA);
    moved |= level_liquid(&liquid_outlet);
    moved |= level_liquid(&inlet);
    moved |= level_gas_by(&inlet, FLOW_KPA);
    if (!moved) machine_try_idling(world, furnace);
}

static void tick_advanced(World *world, Thing *thing) {
    if (!thing_runs_or_idles(world, thing)) return;
    const Furnace *furnace = THING_STATE(Furnace, thing);
    const Passage inlet = passage_of(world, thing, PORT_INPUT, PORT_VESSEL);
    const Passage outlet = passage_of(world, thing, PORT_VESSEL, PORT_OUTPUT);
    const Passage liquid_outlet = passage_of(world, thing, PORT_VESSEL, PORT_OUTPUT2);
    bool moved = move_litres(&inlet, MATTER_ALL, furnace->input_l);
    moved |= move_litres(&outlet, MATTER_GAS, furnace->output_l);
    moved |= move_liquid(&liquid_outlet, furnace->output_l);
    if (!moved) thing_try_idling(world, thing, inlet.from, no_end());
}

static void written(World *world, Thing *thing, Field field, double before) {
    (void)before;
    const Furnace *furnace = THING_STATE(Furnace, thing);
    if (field == FIELD_SettingInput || field == FIELD_SettingOutput)
        thing->draw_w = thing->type->draw_w + W_PER_L * (furnace->input_l + furnace->output_l);
    if (field != FIELD_Activate || furnace->activate <= 0) return;
    // The ledger opens when loading ends, so a furnace that is lit by its world file gets only the spark.
    if (!world->loading) transfer_heat_by(world, thing_end(world, thing), CAUSE_DEVICES, SPARK_J, thing_via(thing));
    spark(world, thing_end(world, thing));
}

static void press(World *world, Thing *thing) { thing_write(world, thing, FIELD_Activate, 1); }

#define ACTIVATE_FIELD WRITABLE_FIELD(Activate, Furnace, activate, 0, 1)

static const Member plain_members[] = {ACTIVATE_FIELD, {0}};
static const Member advanced_members[] = {
    ACTIVATE_FIELD,
    WRITABLE_FIELD(SettingInput, Furnace, input_l, 0, MOST_PUMPED_L),
    WRITABLE_FIELD(SettingOutput, Furnace, output_l, 0, MOST_PUMPED_L),
    {0},
};

// clang-format off
#define FURNACE(type_name, prefab_name, sort, watts, wiring, ...)                                                      \
    const ThingType type_name##_type = {                                                                               \
        DEVICE(#type_name, prefab_name), STATE(Furnace, sort##_members), .traits = TRAIT(BURNER), .draw_w = (watts),   \
        .ports = {INPUT_AND_OUTPUT_PORTS, PIPE_PORT(OUTPUT2, "output2"), VESSEL_PORT(VESSEL_L), wiring},               \
        .readings = {READINGS_OF(OWN, VESSEL)}, .tick = tick_##sort, .written = written, .press = press,               \
        .ports_are_optional = true, .thermal = {__VA_ARGS__}}

FURNACE(furnace, "StructureFurnace", plain, 0, DATA_PORT, 0.816, 0.816, 4.08);
FURNACE(advanced_furnace, "StructureAdvancedFurnace", advanced, 100, POWER_AND_DATA_PORTS, 1.35, 1.35, 1.35);
// clang-format on
