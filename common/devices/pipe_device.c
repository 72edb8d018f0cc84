#include "common/devices/pipe_device.h"

double read_setting_range(const World *world, const Thing *device, Field field) {
    (void)world;
    const Member *setting = type_find_field(device->type, FIELD_Setting);
    return field == FIELD_Maximum ? setting->most : member_number(device, setting) / setting->most;
}

bool side_of_end(const World *world, End end, Side *side) {
    if (end.atmosphere == NO_ID) return false;
    const Atmospheres *atmospheres = &world->atmospheres;
    *side = (Side){end, atmosphere_pressure_kpa(atmospheres, end.atmosphere),
                   atmosphere_temperature_k(atmospheres, end.atmosphere), atmospheres->volumes[end.atmosphere].gas_l};
    return true;
}

bool side_of_port(const World *world, const Thing *device, Port port, Side *side) {
    return side_of_end(world, end_of_pipe(world, device->pipes[port]), side);
}
