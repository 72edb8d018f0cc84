// Sends the species in its filters to its output, and the rest to its waste.
#include "common/devices/pipe_device.h"

#define BASE_KPA 1000.0
#define MOST_EXTRA_KPA 19265.0 // when the input leads both outputs by all that a pipe can bear

enum { MODE_IDLE, MODE_ACTIVE };

static void spawned(World *world, Thing *unit, const ThingSpec *spec) {
    (void)world;
    (void)spec;
    unit->mode = MODE_ACTIVE;
}

static void tick(World *world, Thing *unit) {
    Side in, out, waste;
    if (!thing_runs_or_idles(world, unit) || unit->mode == MODE_IDLE || !side_of_port(world, unit, PORT_INPUT, &in) ||
        !side_of_port(world, unit, PORT_OUTPUT, &out) || !side_of_port(world, unit, PORT_OUTPUT2, &waste))
        return;
    const double lead_kpa = fmax(0, in.pressure_kpa - fmax(out.pressure_kpa, waste.pressure_kpa));
    const double moles =
        moles_for(BASE_KPA + MOST_EXTRA_KPA * lead_kpa / MOST_PIPE_PRESSURE_KPA, STROKE_VOLUME_L, in.temperature_k);
    if (moles == 0) return;
    const double fraction = moles / atmosphere_total_moles(&world->atmospheres, in.end.atmosphere);
    transfer_species(world, in.end, out.end, unit->filters, fraction, thing_via(unit));
    transfer_species(world, in.end, waste.end, ALL_SPECIES & ~unit->filters, fraction, thing_via(unit));
}

const ThingType filtration_type = {
    POWERED_DEVICE("filtration", "StructureFiltration", KEY_INPUT | KEY_OUTPUT | KEY_WASTE | KEY_FILTERS, 100),
    .fields = (const FieldRule[]){{FIELD_Mode, WRITE_WHOLE, MODE_IDLE, MODE_ACTIVE},
                                  {FIELD_Open, WRITE_WHOLE, 0, 1},
                                  FIELD_OF_ANY_VALUE(FIELD_Setting),
                                  {0}},
    .reading_ports = 1 << PORT_INPUT | 1 << PORT_OUTPUT | 1 << PORT_OUTPUT2,
    .spawned = spawned,
    .tick = tick,
};
