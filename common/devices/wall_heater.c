// Warms its cell, if there is enough gas in it to take the heat, and sparks it.
#include "common/devices/device.h"
#include "common/thermo/fire.h"

#define HEAT_PER_TICK_J 1000.0
#define LEAST_KPA 6.3
#define MOST_K 2500.0

static void tick(World *world, Thing *heater) {
    if (!thing_runs_or_idles(world, heater)) return;
    const AtmosphereId around = sampled_atmosphere(world, thing_coord(world, heater));
    if (atmosphere_pressure_kpa(&world->atmospheres, around) <= LEAST_KPA ||
        atmosphere_temperature_k(&world->atmospheres, around) >= MOST_K)
        return;
    const End cell = end_of_place(world, thing_place(world, heater));
    transfer_heat_by(world, cell, CAUSE_DEVICES, HEAT_PER_TICK_J, thing_via(heater));
    spark(world, cell);
}

const ThingType wall_heater_type = {
    DEVICE("wall_heater", "StructureWallHeater"),
    .traits = TRAIT(HEATER),
    .waste_heat = WASTES_NOTHING,
    .draw_w = 1010,
    .ports = {CELL_PORT, POWER_AND_DATA_PORTS},
    .limit = "its cell is under 6.3 kPa, or at 2500 K",
    .tick = tick,
};
