#include "tests/support/halls.h"

World *halls_begin(void) {
    WorldSpec spec = {.name = "halls", .seed = 1, .rules = ALL_RULES};
    assert_accepted(planet_preset("mars", &spec.planet, &error));
    return building_begin(ROLE_AUTHORITY, &spec);
}

void halls_stir(World *world, Random *random, SpeciesSet species_set, double temperature_k, bool rough) {
    for (const Room *room = world->rooms.items; room < world->rooms.items + world->rooms.count; room++) {
        for (uint32_t i = 0; i < room->count; i++) {
            const bool is_empty = rough && !random_below(random, 50), is_rocky = rough && !random_below(random, 50);
            GasSpec gas = {.kind = is_empty ? GAS_VACUUM : GAS_BY_MOLES,
                           .temperature_k = temperature_k + 20 * random_unit(random)};
            FOR_EACH_BIT (species, species_set) gas.amounts[species] = 10 + 30 * random_unit(random);
            if (rough && !random_below(random, 500)) gas.amounts[SPECIES_HELIUM] = 20 * TRACE_MOLES;
            const Coord at = place_coord(&world->grid, room->places[i]);
            assert_accepted(build_cell(builder_of(world), at, is_rocky ? 3000 : CELL_VOLUME_L, &gas, &error));
        }
    }
}
