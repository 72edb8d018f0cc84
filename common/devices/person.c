// Someone who stands in a cell with an open helmet, and never moves, suffers or dies.
#include "common/devices/machine.h"
#include "common/devices/reaction.h"
#include "common/gas/breathing.h"
#include "common/thermo/exchange.h"

#define BREATH_MOLES 0.0096
#define MOST_EFFORT 1.5
#define BODY_K 310.15

static void tick(World *world, Thing *person) {
    const Atmospheres *atmospheres = &world->atmospheres;
    const Place place = thing_place(world, person);
    const AtmosphereId around = atmosphere_around(world, place);
    if (around == NO_ID) return;
    if (atmosphere_moles(atmospheres, around, SPECIES_OXYGEN) == 0) {
        thing_try_idling(world, person, (End){around, HOLDER_INDOORS}, no_end());
        return;
    }
    const End cell = end_of_place(world, place);
    const double oxygen = atmosphere_moles(atmospheres, cell.atmosphere, SPECIES_OXYGEN);
    const double cell_k = atmosphere_temperature_k(atmospheres, cell.atmosphere);
    const double oxygen_kpa = oxygen * GAS_CONSTANT * cell_k / atmospheres->volumes[cell.atmosphere].gas_l;
    const double moles = fmin(oxygen, BREATH_MOLES * fmin(MOST_EFFORT, oxygen_kpa / LEAST_BREATHABLE_OXYGEN_KPA));
    Reaction reaction;
    reaction_begin(&reaction);
    reaction_add(&reaction, SPECIES_OXYGEN, -moles, cell_k);
    reaction_add(&reaction, SPECIES_CARBON_DIOXIDE, moles / 2, BODY_K);
    reaction_apply(&reaction, world, cell, CAUSE_PEOPLE, person);
}

// Its prefab is none of the game's, so that an import brings no people.
const ThingType person_type = {
    DEVICE("person", "Person"),
    .traits = TRAIT(LIVING),
    .ports = {CELL_PORT},
    .tick = tick,
};
