// Power. Generators and bridges offer it to a cable network, devices and bridges draw it, and step 6 settles the two.
// A bridge is a battery, transformer or area power control: it draws from one network and offers to another.
// A watt is one joule a tick.
#pragma once

#include "common/world/world.h"

void cable_network_add(World *world, const char *name, double supply_w); // the name must be free
void cable_networks_free(World *world);

// Call after a change to anything that a device's draw or offer depends on. thing_write does.
void power_update(World *world, Thing *thing);
void power_disconnect(World *world, Thing *thing);

// For a machine's tick: its whole draw while it is On, and what a type with TRAIT(GENERATOR) offers. Each counts from
// this tick's step 6 until it is set again, and costs nothing when it is unchanged.
void power_set_draw(World *world, Thing *thing, double draw_w);
void power_set_offer(World *world, Thing *generator, double offer_w);

void power_set_supply(World *world, uint32_t cable, double supply_w);
void power_set_fault(World *world, uint32_t cable, CableFault fault);

// Step 6, which moves energy.
void power_settle(World *world);

// On spawning: works out the draws that depend on the world, without jitter, and then which devices are
// powered. It moves no energy, and takes feeders and bridges as they were last settled.
void power_update_draws(World *world);

// The end of loading: works out what is on offer to each network and which devices are powered, moving no energy.
void power_start(World *world);

// A device whose spec stated its Power keeps that until this is called, and then until power is next settled.
void power_release_stated(World *world, Thing *thing);

// Sums the loads afresh and queues everything for the next settling.
void power_rebuild(World *world);
