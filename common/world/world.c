#include "common/world/world.h"

AtmosphereId world_create_atmosphere(World *world, double volume_l, bool in_cell) {
    const AtmosphereId id = atmosphere_create(&world->atmospheres, volume_l, in_cell);
    if (id >= world->cell_capacity) {
        const size_t kept = world->cell_capacity * sizeof(Cell);
        world->cell_capacity = world->atmospheres.capacity;
        world->cells = reallocate_aligned(world->cells, kept, world->cell_capacity * sizeof(Cell));
        world->zones.of_cell = reallocate(world->zones.of_cell, world->cell_capacity, sizeof(uint32_t));
    }
    world->cells[id] = (Cell){.place = NO_ID};
    world->zones.of_cell[id] = NO_ID;
    return id;
}

bool check_authority(const World *world, Error *error) {
    return run_simulation(world) || failure(error, ERROR_NOT_AUTHORITY, "a client cannot change the world");
}

void network_pieces_changed(World *world, const Thing *thing) {
    const uint32_t pipe = thing->pipes[PORT_OWN];
    if (!type_is_piece(thing->type) || pipe == NO_ID) return;
    world->pipes.items[pipe].contacts_are_current = false;
    sleepers_wake_network(&world->sleepers, pipe);
}
