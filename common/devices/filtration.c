// Sends the species in its filters to its output, and the rest to its waste.
#include "common/devices/pipe_device.h"

#define BASE_KPA 1000.0
#define MOST_EXTRA_KPA 19265.0 // when the input leads both outputs by all that a pipe can bear

enum { MODE_IDLE, MODE_ACTIVE };

typedef struct {
    SpeciesSet filters;
    int32_t mode;
    bool open; // this and `setting` are held for scripts, and do nothing
    double setting;
} Filtration;

static void tick(World *world, Thing *unit) {
    const Filtration *state = THING_STATE(Filtration, unit);
    Side in, out, waste;
    if (!thing_runs_or_idles(world, unit) || state->mode == MODE_IDLE || !side_of_port(world, unit, PORT_INPUT, &in) ||
        !side_of_port(world, unit, PORT_OUTPUT, &out) || !side_of_port(world, unit, PORT_OUTPUT2, &waste))
        return;
    const double lead_kpa = fmax(0, in.pressure_kpa - fmax(out.pressure_kpa, waste.pressure_kpa));
    const double moles =
        moles_for(BASE_KPA + MOST_EXTRA_KPA * lead_kpa / MOST_PIPE_PRESSURE_KPA, STROKE_VOLUME_L, in.temperature_k);
    if (moles == 0) return;
    const double fraction = moles / atmosphere_total_moles(&world->atmospheres, in.end.atmosphere);
    transfer_species(world, in.end, out.end, state->filters, fraction, thing_via(unit));
    transfer_species(world, in.end, waste.end, ALL_SPECIES & ~state->filters, fraction, thing_via(unit));
}

static const Member members[] = {
    WRITABLE_FIELD(Mode, Filtration, mode, MODE_IDLE, MODE_ACTIVE, .initial = MODE_ACTIVE),
    WRITABLE_FIELD(Open, Filtration, open, 0, 1),
    ANY_VALUE_FIELD(Setting, Filtration, setting),
    KEY_MEMBER("filters", Filtration, filters, .most = ALL_SPECIES),
    {0},
};

const ThingType filtration_type = {
    DEVICE("filtration", "StructureFiltration"),
    STATE(Filtration, members),
    .traits = TRAIT(FILTER) | TRAIT(IGNORES_SETTING),
    .draw_w = 100,
    .ports = {INPUT_AND_OUTPUT_PORTS, PIPE_PORT(OUTPUT2, "waste"), POWER_AND_DATA_PORTS},
    .readings = {READINGS_OF(INPUT, INPUT), READINGS_OF(OUTPUT, OUTPUT), READINGS_OF(OUTPUT2, OUTPUT2)},
    .slots = (const SlotClass[]){SLOT_GAS_FILTER, SLOT_GAS_FILTER, SLOT_NONE},
    .tick = tick,
};
