// Pumps heat from its cell into its pipe network. It has no thermostat.
#include "common/devices/efficiency.h"
#include "common/devices/machine.h"
#include "common/ic10/housing.h"
#include "common/thermo/exchange.h"
#include "common/things/power.h"

#define PUMPED_J 1000.0
#define IDLE_W 10.0

static bool is_dense_enough(const World *world, AtmosphereId id) {
    return id != NO_ID && atmosphere_felt_pressure_kpa(&world->atmospheres, id) > LEAST_WORKING_KPA;
}

// Returns the joules that it pumped.
static double cool(World *world, Thing *cooler) {
    if (!thing_runs_or_idles(world, cooler)) return 0;
    const End pipe = port_end(world, cooler, PORT_OWN);
    const Place place = thing_place(world, cooler);
    const AtmosphereId around = atmosphere_around(world, place);
    if (!machine_check_error(world, cooler, is_dense_enough(world, pipe.atmosphere) && is_dense_enough(world, around)))
        return 0;
    const double lead_k = atmosphere_temperature_k(&world->atmospheres, around) -
                          atmosphere_temperature_k(&world->atmospheres, pipe.atmosphere);
    const double heat_j = PUMPED_J * efficiency_across(lead_k);
    return transfer_heat_between(world, end_of_place(world, place), pipe, heat_j, thing_via(cooler));
}

static void tick(World *world, Thing *cooler) { power_set_draw(world, cooler, IDLE_W + fmax(0, cool(world, cooler))); }

const ThingType wall_cooler_type = {
    DEVICE("wall_cooler", "StructureWallCooler"),
    .traits = TRAIT(COOLER),
    .draw_w = IDLE_W,
    .waste_heat = WASTES_NOTHING,
    .ports = {PIPE_PORT(OWN, "pipe"), CELL_PORT, POWER_AND_DATA_PORTS},
    .readings = {READINGS_OF(OUTPUT, OWN)},
    .limit = "its pipe or its cell is under 6.3 kPa, or its pipe is too hot to take heat",
    .tick = tick,
};
