#include "common/devices/bridge.h"

#define FREEZING_K 273.15
#define MOST_COLD_LOSS_J 50.0

double bridge_input_potential_w(const World *world, const Thing *bridge) {
    const uint32_t input = thing_power_cable(bridge);
    return input == NO_ID ? 0 : cable_potential_w(&world->cables.items[input]);
}

double bridge_read(const World *world, const Thing *bridge, Field field) {
    if (field == FIELD_Error) return bridge_is_looped(bridge);
    if (field == FIELD_PowerPotential) return bridge_input_potential_w(world, bridge);
    assert(field == FIELD_PowerActual);
    return bridge->power_output == NO_ID ? 0 : cable_flow_w(&world->cables.items[bridge->power_output]);
}

AtmosphereId bridge_surroundings(World *world, Thing *bridge) {
    double factor = 0;
    return sampled_at_place(world, thing_place(world, bridge), thing_coord(world, bridge).y, &factor);
}

double bridge_cold_loss_j(const World *world, AtmosphereId air) {
    const double temperature_k = atmosphere_temperature_k(&world->atmospheres, air);
    if (temperature_k >= FREEZING_K) return 0;
    return MOST_COLD_LOSS_J * atmosphere_heat_contact(&world->atmospheres, air) * (1 - temperature_k / FREEZING_K);
}
