// Freezing into a cell's store of ice, and melting from it.
#pragma once

#include "common/world/world.h"

#define ICE_STACK_MOLES 50.0

// Moves all of the species from an atmosphere into the ice of a place.
void ice_freeze_into(World *world, End from, SpeciesSet species_set, Place place, Via via);

void ice_freeze_cell(World *world, AtmosphereId cell, SpeciesSet frozen); // step 4e
void melt_ice(World *world);                                              // in step 5
