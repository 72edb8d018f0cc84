// Cable networks: all of a network's devices are Powered, or none is.
#pragma once

#include "common/world/world.h"

void cable_network_add(World *world, const char *name, double supply_w); // the name must be free

// Call after a change to anything that a device's draw depends on: On, its build state or draw_w.
void power_update(World *world, Thing *thing);
void power_disconnect(World *world, Thing *thing);
void power_set_supply(World *world, uint32_t cable, double supply_w);
void power_settle(World *world);

// On loading and spawning: works out the draws that depend on the world, without jitter, then settles.
void power_update_draws(World *world);

// Sums the loads afresh and queues everything for the next settling.
void power_rebuild(World *world);
