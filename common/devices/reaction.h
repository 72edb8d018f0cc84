// Matter that a plant, a person or a machine uses up or makes, in one atmosphere.
#pragma once

#include "common/world/world.h"

typedef struct {
    SpeciesSet species;
    Gas change; // only its energy and those species are set
} Reaction;

static inline void reaction_begin(Reaction *reaction) {
    reaction->species = 0;
    reaction->change.energy_j = 0;
}

// Negative moles are used up. Either way they carry the heat of that temperature.
static inline void reaction_add(Reaction *reaction, Species species, double moles, double temperature_k) {
    gas_add_to_set(&reaction->change, &reaction->species, species, moles);
    reaction->change.energy_j += moles * species_table[species].heat_capacity * temperature_k;
}

static inline void reaction_apply(Reaction *reaction, World *world, End end, Cause cause, const Thing *thing) {
    transfer_change_by(world, end, cause, reaction->species, &reaction->change, thing_via(thing));
}
