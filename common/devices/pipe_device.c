#include "common/devices/pipe_device.h"

#define STROKE_KPA 1000.0
#define MOST_EXTRA_KPA 19265.0 // when the input leads by all that a pipe can bear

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

double boosted_stroke_moles(const Side *in, double against_kpa) {
    const double lead_kpa = fmax(0, in->pressure_kpa - against_kpa);
    return moles_for(STROKE_KPA + MOST_EXTRA_KPA * lead_kpa / MOST_PIPE_PRESSURE_KPA, STROKE_VOLUME_L,
                     in->temperature_k);
}

double mean_temperature_k(const World *world, End a, End b) {
    const Atmospheres *atmospheres = &world->atmospheres;
    const double a_moles = atmosphere_total_moles(atmospheres, a.atmosphere);
    const double b_moles = atmosphere_total_moles(atmospheres, b.atmosphere);
    const double a_k = atmosphere_temperature_k(atmospheres, a.atmosphere);
    const double b_k = atmosphere_temperature_k(atmospheres, b.atmosphere);
    return a_moles + b_moles > 0 ? (a_moles * a_k + b_moles * b_k) / (a_moles + b_moles) : 0;
}
