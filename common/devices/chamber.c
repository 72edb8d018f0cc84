// Phase change chambers hold their vessel at a pressure, and trade its heat with `input2`.
#include "common/devices/machine.h"
#include "common/devices/steps.h"

#define VESSEL_L 400
#define MOST_SETTING_KPA 6000
#define EXCHANGED_J_PER_K 2250.0
#define KEPT_LIQUID_PERCENT 10.0

typedef struct {
    double setting;
    bool open;
} Chamber;

typedef struct {
    void (*work)(const Chamber *chamber, const Passage *inlet, const Passage *outlet);
} ChamberFigures;

static void evaporate(const Chamber *chamber, const Passage *inlet, const Passage *outlet) {
    if (!chamber->open) regulate_gas(outlet, HOLDS_INPUT, chamber->setting);
    regulate_liquid(inlet, HOLDS_OUTPUT, KEPT_LIQUID_PERCENT);
}

static void condense(const Chamber *chamber, const Passage *inlet, const Passage *outlet) {
    if (!chamber->open) drain(outlet, STROKE_VOLUME_L);
    drain_half(inlet);
    regulate_gas(inlet, HOLDS_OUTPUT, chamber->setting);
}

static void tick(World *world, Thing *thing) {
    if (!machine_is_sound_or_idles(world, thing)) return;
    const Chamber *chamber = THING_STATE(Chamber, thing);
    const ChamberFigures *figures = thing->type->figures;
    const Passage jacket = passage_of(world, thing, PORT_VESSEL, PORT_INPUT2);
    const bool exchanged = exchange(&jacket, EXCHANGED_J_PER_K);
    if (thing_is_running(thing)) {
        const Passage inlet = passage_of(world, thing, PORT_INPUT, PORT_VESSEL);
        const Passage outlet = passage_of(world, thing, PORT_VESSEL, PORT_OUTPUT);
        figures->work(chamber, &inlet, &outlet);
    }
    if (chamber->open && atmosphere_total_moles(&world->atmospheres, thing->atmosphere) > 0)
        transfer_fraction(world, jacket.from, end_of_place(world, thing_place(world, thing)), MATTER_ALL, 1,
                          jacket.via);
    else if (!exchanged && !thing_is_running(thing))
        thing_try_idling(world, thing, jacket.to, no_end());
}

static const Member members[] = {
    SETTING_FIELDS(Chamber, MOST_SETTING_KPA),
    WRITABLE_FIELD(Open, Chamber, open, 0, 1),
    {0},
};

// clang-format off
#define CHAMBER(type_name, prefab_name, its_work, solar)                                                               \
    const ThingType type_name##_type = {                                                                               \
        DEVICE(#type_name, prefab_name), STATE(Chamber, members), .traits = TRAIT(COOLER), .draw_w = 50,               \
        .thermal = {0.007, 0, solar}, .figures = &(const ChamberFigures){its_work}, .tick = tick,                      \
        .ports = {INPUT_AND_OUTPUT_PORTS, PIPE_PORT(INPUT2, "input2"), VESSEL_PORT(VESSEL_L), CELL_PORT,               \
                  POWER_AND_DATA_PORTS},                                                                               \
        .readings = {READINGS_OF(OWN, VESSEL)}}

CHAMBER(evaporation_chamber, "StructureEvaporationChamber", evaporate, 0.747);
CHAMBER(condensation_chamber, "StructureCondensationChamber", condense, 0.742);
// clang-format on
