// How things move matter. Each call wakes the cells that it changes and books the move.
#pragma once

#include "common/world/booking.h"
#include "common/world/zones.h"

#define LEAST_HEATED_MOLES 0.001

// An atmosphere with its owner. Every call here does nothing when an end is absent.
typedef struct {
    AtmosphereId atmosphere; // NO_ID when absent
    Holder holder;
} End;

// See also end_of_pipe, in world.h.
End end_of_cell(const World *world, AtmosphereId cell);
End end_of_place(World *world, Place place); // its crew module, else its cell, cloned; absent if it cannot hold any

// The game's Mix: pools both sides and shares by volume. False if that changed nothing.
bool transfer_mix(World *world, End a, End b, MatterState state, Via via);

// Moves `fraction`, limited to 0..1, of each species in `state`; or that many moles, as far as they are there.
// False if there was nothing to move.
bool transfer_fraction(World *world, End from, End to, MatterState state, double fraction, Via via);
bool transfer_moles(World *world, End from, End to, MatterState state, double moles, Via via);
bool transfer_species(World *world, End from, End to, SpeciesSet species, double fraction, Via via);

// Matter and energy that enter or leave the world.
void transfer_inject(World *world, End to, const Gas *gas);
void transfer_outside(World *world, End from, Holder outside, MatterState state, double fraction, Via via);
void transfer_species_outside(World *world, End from, Holder outside, SpeciesSet species, double fraction, Via via);

// Heating and cooling do nothing to 0.001 mol or less, and take no energy below 0. These return the joules that they
// really moved, and `energy_j` may be negative.
double transfer_heat_between(World *world, End from, End to, double energy_j, Via via);
double transfer_heat_by(World *world, End to, Cause cause, double energy_j, Via via);

// To all the cells of a zone that shares heat: see waiting_heat.h.
void transfer_heat_to_zone(World *world, Zone *zone, Cause cause, double energy_j);

// A rule adds `change`, as atmosphere_change does.
void transfer_change_by(World *world, End end, Cause cause, SpeciesSet species, Gas *change, Via via);

// For code that has changed an atmosphere in place.
void end_changed(World *world, End end);
