#include "common/things/pipe_device.h"

bool side_of_end(const World *world, End end, Side *side) {
    if (end.atmosphere == NO_ID) return false;
    const Atmospheres *store = &world->atmospheres;
    *side = (Side){end, atmosphere_pressure_kpa(store, end.atmosphere), atmosphere_temperature_k(store, end.atmosphere),
                   store->volumes[end.atmosphere].gas_l};
    return true;
}

bool side_of_port(const World *world, const Thing *device, Port port, Side *side) {
    return side_of_end(world, end_of_pipe(world, device->pipes[port]), side);
}
