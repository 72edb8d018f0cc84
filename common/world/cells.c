#include "common/world/cells.h"

#include "common/world/world.h"

static unsigned phase_of(int32_t along) { return (unsigned)(((along + 1) % 3 + 3) % 3); }

// Finds which of its open neighbours have an atmosphere. `open_faces` is taken as it stands.
static void find_neighbours(World *world, AtmosphereId id) {
    const Grid *grid = &world->grid;
    Cell *cell = &world->cells[id];
    const Holder own = holder_of_place(grid, cell->place);
    unsigned count = 0, flags = cell->flags & ~(unsigned)(CELL_BOUNDARY | CELL_FRONTIER);
#pragma GCC unroll 6
    for (Face face = 0; face < (Face)FACE_COUNT; face++) {
        cell->neighbours[face] = offset_of_line(id);
        if (!(cell->open_faces >> face & 1)) continue;
        const Place next = place_step(grid, cell->place, face);
        const AtmosphereId neighbour = place_atmosphere(grid, next);
        if (neighbour == NO_ID) {
            flags |= own == HOLDER_OUTDOORS ? CELL_FRONTIER : CELL_FRONTIER | CELL_BOUNDARY;
            continue;
        }
        cell->neighbours[count++] = offset_of_line(neighbour);
        if (holder_of_place(grid, next) != own) flags |= CELL_BOUNDARY;
    }
    cell->neighbour_count = (uint8_t)count;
    cell->flags = (uint8_t)flags;
}

static bool is_bare(const Grid *grid, Place place) {
    if (structure_at(grid, mount_id(place, MOUNT_CENTRE))) return false;
    for (Face face = 0; face < (Face)FACE_COUNT; face++)
        if (structure_at(grid, place_face_mount(grid, place, face))) return false;
    return true;
}

void cell_link(World *world, AtmosphereId id) {
    Cell *cell = &world->cells[id];
    cell->flags &= CELL_TOUCHED | CELL_MET_PLACEHOLDER | CELL_IN_SPACE;
    if (place_block(&world->grid, cell->place)->indoors & place_bit(cell->place))
        cell->flags |= CELL_INDOORS;
    else if (is_bare(&world->grid, cell->place))
        cell->flags |= CELL_BARE;
    cell->open_faces = (uint8_t)open_faces(&world->grid, cell->place);
    find_neighbours(world, id);
}

static void relink_around(World *world, Place place) {
    for (Face face = 0; face < (Face)FACE_COUNT; face++) {
        const AtmosphereId neighbour = place_atmosphere(&world->grid, place_step(&world->grid, place, face));
        if (neighbour != NO_ID) find_neighbours(world, neighbour);
    }
}

AtmosphereId cell_create(World *world, Place place) {
    Block *block = place_block(&world->grid, place);
    assert(!(block->present & place_bit(place)));
    const Coord at = block_coord(block, place_slot(place));
    const AtmosphereId id = world_create_atmosphere(world, block_cell_volume_l(block, place_slot(place)), true);
    world->cells[id] = (Cell){.place = place,
                              .group = (uint8_t)(9 * phase_of(at.x) + 3 * phase_of(at.y) + phase_of(at.z)),
                              .flags = at.y >= SPACE_HEIGHT ? CELL_TOUCHED | CELL_IN_SPACE : CELL_TOUCHED};
    block->atmospheres[place_slot(place)] = id;
    block->present |= place_bit(place);
    world->cell_count++;
    sleepers_wake_site(&world->sleepers, block_key(at));
    place_mark(world, place);
    if (world->loading || !run_simulation(world)) return id;
    if (world->ticking && !(block->indoors & place_bit(place))) {
        // The turns that follow in this very tick must find it.
        cell_link(world, id);
        relink_around(world, place);
        zones_add_exposed(world, id);
    } else {
        zones_invalidate_around(world, place);
    }
    return id;
}

void cell_destroy(World *world, AtmosphereId id) {
    const Place place = world->cells[id].place;
    Block *block = place_block(&world->grid, place);
    assert(block->atmospheres[place_slot(place)] == id);
    zones_forget(world, id);
    block->atmospheres[place_slot(place)] = NO_ID;
    block->present &= ~place_bit(place);
    world->cells[id].place = NO_ID;
    world->cell_count--;
    atmosphere_destroy(&world->atmospheres, id);
    place_mark(world, place);
    if (!world->loading && run_simulation(world)) relink_around(world, place);
}

AtmosphereId clone_global_atmosphere(World *world, Place place, Error *error) {
    if (!run_simulation(world)) {
        error_set(error, ERROR_NOT_AUTHORITY, NULL,
                  "CloneGlobalAtmosphere is refused on a client: only the server simulates");
        return NO_ID;
    }
    assert(place != NO_ID);
    AtmosphereId id = place_atmosphere(&world->grid, place);
    if (id != NO_ID) {
        cell_touch(world, id);
        return id;
    }
    id = cell_create(world, place);
    if (world->cells[id].flags & CELL_IN_SPACE) return id;
    const double factor = world->atmospheres.volumes[id].total_l / CELL_VOLUME_L;
    atmosphere_copy_gases(&world->atmospheres, id, world->planet_atmosphere, factor);
    // Its room already counted the cell as planet, so only the ledger hears of this.
    book_outside(&world->books, HOLDER_OUTDOORS, HOLDER_OUTDOORS, VIA_NOTHING, world->atmospheres.known_gases,
                 &world->planet, -factor);
    return id;
}

bool cells_check_limit(const World *world, uint64_t more_cells, const char *key, Error *error) {
    if (world->cell_count + more_cells <= MAX_CELLS) return true;
    return failure_at_key(error, ERROR_LIMIT, key, "a world holds at most %d cells", MAX_CELLS);
}

Thing *crew_module_at(const World *world, Place place) {
    if (!(place_block(&world->grid, place)->airtight[MOUNT_CENTRE] & place_bit(place))) return NULL;
    return place_holds_crew_module(&world->grid, place) ? thing_in_mount(&world->things, mount_id(place, MOUNT_CENTRE))
                                                        : NULL;
}

AtmosphereId sampled_at_place(const World *world, Place place, int32_t y, double *factor) {
    *factor = 1;
    if (place != NO_ID) {
        const Thing *module = crew_module_at(world, place);
        const AtmosphereId own = module ? module->atmosphere : place_atmosphere(&world->grid, place);
        if (own != NO_ID) return own;
        *factor = block_cell_volume_l(place_block(&world->grid, place), place_slot(place)) / CELL_VOLUME_L;
    }
    return y >= SPACE_HEIGHT ? world->space_atmosphere : world->planet_atmosphere;
}

AtmosphereId sampled_atmosphere(const World *world, Coord at) {
    double factor = 0;
    return sampled_at_place(world, grid_find(&world->grid, at), at.y, &factor);
}

void sample_global_atmosphere(const World *world, Coord at, Sample *sample) {
    double factor = 0;
    atmosphere_sample(&world->atmospheres, sampled_at_place(world, grid_find(&world->grid, at), at.y, &factor), sample);
    if (factor == 1) return;
    const Gas whole = sample->gas;
    sample->gas = (Gas){0};
    gas_add_scaled(&sample->gas, &whole, factor);
    sample->total_moles *= factor;
    sample->gas_volume_l = sample->volume_l *= factor;
}

Gas gas_for_place(const World *world, const GasSpec *spec, Place place) {
    const bool in_space = place_coord(&world->grid, place).y >= SPACE_HEIGHT;
    return gas_from_spec(spec, block_cell_volume_l(place_block(&world->grid, place), place_slot(place)),
                         in_space ? &(Gas){0} : &world->planet);
}
