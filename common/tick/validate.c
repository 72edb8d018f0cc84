#include "common/tick/validate.h"
#include "common/state/hash.h"
#include "common/things/structure.h"
#include "common/world/indoors.h"

#include <math.h>
#include <stdio.h>

enum { LARGEST_CHECKED_EACH_TICK = 2000 }; // in cells and things

#define require(condition, what) (!(condition) ? failure(error, ERROR_BAD_REQUEST, "%s: %s", what, #condition) : true)

static bool validate_contents(const Atmospheres *atmospheres, AtmosphereId id, Error *error) {
    Gas gas;
    atmosphere_read(atmospheres, id, &gas);
    for (int species = 0; species < SPECIES_COUNT; species++)
        if (!require(gas.moles[species] >= 0 && isfinite(gas.moles[species]), "an amount")) return false;
    const double moles = gas_total_moles(&gas);
    return require(gas.energy_j >= 0 && isfinite(gas.energy_j), "an energy") &&
           require(fabs(atmosphere_total_moles(atmospheres, id) - moles) <= 1e-9 * moles, "a carried total");
}

// A cell's links and zone are due to be right unless they wait for the next tick.
static bool validate_links(const World *world, AtmosphereId id, Error *error) {
    const Cell *cell = &world->cells[id];
    const uint32_t zone = world->zones.of_cell[id];
    if (cell->flags & CELL_STALE) return true;
    if (!require(cell->open_faces == open_faces(&world->grid, cell->place), "a cell's faces")) return false;
    unsigned count = 0;
    FOR_EACH_BIT (face, cell->open_faces) {
        const AtmosphereId neighbour =
            place_atmosphere(&world->grid, place_step(&world->grid, cell->place, (Face)face));
        if (neighbour != NO_ID && !require(cell->neighbours[count++] == offset_of_line(neighbour), "a link"))
            return false;
        if (world->zones.stale.count || zone & ZONE_EXPOSED) continue;
        if (!require(neighbour != NO_ID && world->zones.of_cell[neighbour] == zone && cell->flags & CELL_INDOORS,
                     "a sealed zone"))
            return false;
    }
    return require(count == cell->neighbour_count, "a cell's links") &&
           require(zone != NO_ID || world->zones.stale.count, "a zone");
}

static bool validate_position(const Grid *grid, uint32_t index, Error *error) {
    const Block *block = grid->blocks.items[index];
    const bool is_found = grid_find(grid, block->origin) == index * BLOCK_CELLS;
    if (block->is_released) return require(!is_found && block_is_empty(block), "a released block");
    for (Face face = 0; face < (Face)FACE_COUNT; face++) {
        const uint32_t neighbour = id_map_get(&grid->by_origin, block_key(block_step(block->origin, face)));
        if (!require(block->neighbours[face] == neighbour, "a block's neighbour")) return false;
    }
    return require(is_found, "a block's position");
}

static bool validate_flows(const Grid *grid, const FlowList *flows, Error *error) {
    for (uint32_t i = 0; i < flows->count; i++) {
        const Via via = flows->items[i].via;
        if (via_is_mount(via) && !require(!place_block(grid, mount_place(via.index))->is_released, "a flow's face"))
            return false;
    }
    return true;
}

static bool validate_block(const World *world, uint32_t index, Error *error) {
    const Block *block = world->grid.blocks.items[index];
    if (!validate_position(&world->grid, index, error)) return false;
    if (block->is_released) return true;
    for (unsigned slot = 0; slot < BLOCK_CELLS; slot++) {
        const Place place = index * BLOCK_CELLS + slot;
        const AtmosphereId id = block->atmospheres[slot];
        const bool indoors = block->indoors >> slot & 1;
        if (!require((id != NO_ID) == (block->present >> slot & 1), "presence")) return false;
        if (id != NO_ID &&
            !(require(world->cells[id].place == place, "a place") && validate_contents(&world->atmospheres, id, error)))
            return false;
        if (!run_simulation(world)) continue;
        if (id != NO_ID && !validate_links(world, id, error)) return false;
        if (!require(!indoors || id != NO_ID, "an indoor cell")) return false;
    }
    return true;
}

static bool validate_thing(const World *world, const Thing *thing, Error *error) {
    if (thing->atmosphere != NO_ID && !validate_contents(&world->atmospheres, thing->atmosphere, error)) return false;
    if (thing->type->registers && !require(thing->pool_slot < world->pool.members.count &&
                                               world->pool.members.items[thing->pool_slot] == pool_item(thing),
                                           "the pool"))
        return false;
    if (!require(thing->place == NO_ID || thing->place == grid_find(&world->grid, thing_coord(world, thing)),
                 "a thing's place"))
        return false;
    if (thing->mount == NO_ID) return true;
    const Place place = mount_place(thing->mount);
    const bool airtight = place_block(&world->grid, place)->airtight[mount_of(thing->mount)] & place_bit(place);
    return require(thing_in_mount(&world->things, thing->mount) == thing, "a mount") &&
           require(airtight != can_air_pass(thing), "a seal");
}

bool world_validate(const World *world, Error *error) {
    uint32_t cells = 0, registered = 0;
    for (uint32_t i = 0; i < world->grid.blocks.count; i++) {
        if (!validate_block(world, i, error)) return false;
        cells += (uint32_t)__builtin_popcountll(world->grid.blocks.items[i]->present);
    }
    for (uint32_t i = 0; i < world->things.slots; i++) {
        const Thing *thing = thing_at(&world->things, i);
        if (thing->serial && !validate_thing(world, thing, error)) return false;
        registered += thing->serial && thing->type->registers;
    }
    for (uint32_t i = 0; i < world->pipes.count; i++)
        if (!validate_contents(&world->atmospheres, world->pipes.items[i].atmosphere, error)) return false;
    const bool indoors_is_due = run_simulation(world) && !world->indoors_seeds.count;
    return require(!indoors_is_due || indoors_is_current(world), "indoors") &&
           validate_flows(&world->grid, &world->books.flows, error) &&
           validate_flows(&world->grid, &world->books.last_tick_flows, error) &&
           require(grid_live_count(&world->grid) == world->grid.by_origin.count, "the count of blocks") &&
           require(cells == world->cell_count, "the count of cells") &&
           require(registered == world->pool.members.count, "the pool's size");
}

void world_assert_sound(World *world) {
    // A stale hash stays stale, so a large world can be checked less often and still be caught.
    const uint64_t size =
        (uint64_t)world->grid.blocks.count * BLOCK_CELLS / 8 + world->cell_count + world->things.count;
    if (world->tick % (1 + size / LARGEST_CHECKED_EACH_TICK)) return;
    Error error = {0};
    if (world_validate(world, &error) && world_hash(world) == world_hash_afresh(world)) return;
    fprintf(stderr, "the world is unsound after tick %llu: %s\n", (unsigned long long)world->tick,
            error.code ? error.message : "its cached hash is stale");
    abort();
}
