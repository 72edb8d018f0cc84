// What batteries, transformers and area power controls share. things/power.h says what a bridge is.
#pragma once

#include "common/devices/device.h"

#define FULL_SHARE 0.999 // of a battery or cell: from here on it counts as charged

static inline bool bridge_is_on(const Thing *bridge) { return bridge->on && thing_is_finished(bridge); }

static inline bool bridge_is_looped(const Thing *bridge) {
    return bridge->power_output != NO_ID && bridge->power_output == thing_power_cable(bridge);
}

// What was on offer to its input when that was last settled.
double bridge_input_potential_w(const World *world, const Thing *bridge);

// Serves Error, PowerPotential and PowerActual.
double bridge_read(const World *world, const Thing *bridge, Field field);

// The air in which a battery or cell stands.
AtmosphereId bridge_surroundings(World *world, Thing *bridge);

// The joules that freezing air takes from a battery or cell in a tick; 0 in warmer air.
double bridge_cold_loss_j(const World *world, AtmosphereId air);

#define BRIDGE_FLOW_FIELDS COMPUTED_FIELD(PowerPotential, bridge_read), COMPUTED_FIELD(PowerActual, bridge_read)

// Begins the ThingType of a bridge.
#define BRIDGE(type_name, prefab_name, its_bridge)                                                                     \
    DEVICE(type_name, prefab_name), .traits = TRAIT(BRIDGE), .bridge = &(its_bridge), .starts_on = true,               \
                                    .ports = {POWER_AND_DATA_PORTS}
