// Warms its pipe network, if there is enough in it to take the heat.
#include "common/devices/machine.h"
#include "common/things/power.h"

#define HEAT_PER_TICK_J 1000.0
#define MOST_K 2500.0
#define IDLE_W 10.0

// Returns the joules that it added.
static double heat(World *world, Thing *heater) {
    if (!machine_runs_or_idles(world, heater)) return 0;
    const End pipe = port_end(world, heater, PORT_OWN);
    if (atmosphere_felt_pressure_kpa(&world->atmospheres, pipe.atmosphere) > LEAST_WORKING_KPA &&
        atmosphere_temperature_k(&world->atmospheres, pipe.atmosphere) < MOST_K)
        return transfer_heat_by(world, pipe, CAUSE_DEVICES, HEAT_PER_TICK_J, thing_via(heater));
    machine_try_idling(world, heater);
    return 0;
}

static void tick(World *world, Thing *heater) { power_set_draw(world, heater, IDLE_W + heat(world, heater)); }

const ThingType pipe_heater_type = {
    DEVICE("pipe_heater", "StructurePipeHeater"),
    .traits = TRAIT(HEATER),
    .draw_w = IDLE_W,
    .mounts_on_pipe = true,
    .ports = {PIPE_PORT(OWN, "pipe"), POWER_AND_DATA_PORTS},
    .limit = "its pipe is under 6.3 kPa, or at 2500 K",
    .tick = tick,
};
