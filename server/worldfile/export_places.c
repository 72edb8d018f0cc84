#include "server/worldfile/export_places.h"

#include "common/world/waiting_heat.h"
#include "server/worldfile/saved.h"

static void write_solid(Export *export, const Block *block, unsigned first, unsigned last) {
    Collection item = map_in(&export->arena), none = map_in(&export->arena);
    collection_put(&item, "from", value_of_coord(block_coord(block, first), &export->arena));
    collection_put(&item, "to", value_of_coord(block_coord(block, last), &export->arena));
    export_item(export, &item, &none);
}

// A whole block, or else its runs along x.
static void write_solids(Export *export, const Block *block) {
    if (block->solid == UINT64_MAX) {
        write_solid(export, block, 0, BLOCK_CELLS - 1);
        return;
    }
    for (unsigned first = 0; first < BLOCK_CELLS; first++) {
        if (!(block->solid >> first & 1)) continue;
        unsigned last = first;
        while ((last + 1) % BLOCK_SIDE && block->solid >> (last + 1) & 1) last++;
        write_solid(export, block, first, last);
        first = last;
    }
}

static unsigned flags_of(const World *world, AtmosphereId id) {
    const unsigned own = world->cells[id].flags, traits = world->atmospheres.traits[id];
    return (unsigned)((own & CELL_TOUCHED) != 0) << SAVED_TOUCHED |
           (unsigned)((own & CELL_MET_PLACEHOLDER) != 0) << SAVED_MET_PLACEHOLDER |
           (unsigned)((traits & ATMOSPHERE_SPARKED) != 0) << SAVED_SPARKED |
           (unsigned)((traits & ATMOSPHERE_BURNING) != 0) << SAVED_BURNING;
}

static void put_flags(const World *world, AtmosphereId id, Collection *saved) {
    FOR_EACH_BIT (flag, flags_of(world, id)) collection_put(saved, saved_flag_names[flag], value_of_boolean(true));
}

// A room's `gas` is that of its first cell, if the room has no cell that is smaller or has no atmosphere.
static AtmosphereId model_cell(const World *world, const Room *room) {
    for (uint32_t i = 0; i < room->count; i++) {
        const Place place = room->places[i];
        if (place_atmosphere(&world->grid, place) == NO_ID ||
            block_cell_volume_l(place_block(&world->grid, place), place_slot(place)) != CELL_VOLUME_L)
            return NO_ID;
    }
    return room->count ? place_atmosphere(&world->grid, room->places[0]) : NO_ID;
}

// A room's cells keep their order, so only one that is in the order of a box is written as one.
static bool is_box(const Grid *grid, const Room *room) {
    const Coord from = place_coord(grid, room->places[0]), to = place_coord(grid, room->places[room->count - 1]);
    uint32_t i = 0;
    for (int32_t x = from.x; x <= to.x; x++)
        for (int32_t y = from.y; y <= to.y; y++)
            for (int32_t z = from.z; z <= to.z; z++, i++)
                if (i == room->count || !coord_equal(place_coord(grid, room->places[i]), (Coord){x, y, z}))
                    return false;
    return i == room->count;
}

static void write_room(Export *export, const Room *room, AtmosphereId model) {
    const Grid *grid = &export->world->grid;
    Arena *arena = &export->arena;
    Collection item = map_in(arena), saved = map_in(arena), cells = list_in(arena);
    collection_put_text(&item, "name", room->name);
    if (is_box(grid, room)) {
        collection_put(&item, "from", value_of_coord(place_coord(grid, room->places[0]), arena));
        collection_put(&item, "to", value_of_coord(place_coord(grid, room->places[room->count - 1]), arena));
    } else {
        for (uint32_t i = 0; i < room->count; i++)
            collection_add(&cells, value_of_coord(place_coord(grid, room->places[i]), arena));
        collection_put(&item, "cells", cells.value);
    }
    collection_put(&item, "walls", value_of_boolean(false));
    if (model != NO_ID) {
        export_contents(export, model, &item, &saved);
        put_flags(export->world, model, &saved);
        if (!saved.value.count) collection_put(&saved, saved_flag_names[SAVED_TOUCHED], value_of_boolean(false));
    }
    export_item(export, &item, &saved);
}

static bool is_like(const World *world, AtmosphereId id, AtmosphereId model) {
    if (model == NO_ID || flags_of(world, id) != flags_of(world, model)) return false;
    const ExactContents own = saved_contents(world, id), other = saved_contents(world, model);
    bool is_same = own.gas_moles == other.gas_moles && own.gas_heat_capacity == other.gas_heat_capacity &&
                   own.gas_energy_j == other.gas_energy_j && own.liquid_energy_j == other.liquid_energy_j;
    for (int species = 0; species < SPECIES_COUNT; species++) is_same &= own.moles[species] == other.moles[species];
    return is_same;
}

// Writes nothing for a cell that the rest of the file already gives. `model` is that of its room, or NO_ID.
static void write_cell(Export *export, Place place, AtmosphereId model) {
    const World *world = export->world;
    const Block *block = place_block(&world->grid, place);
    const AtmosphereId id = place_atmosphere(&world->grid, place);
    const double volume_l = block_cell_volume_l(block, place_slot(place));
    const IceStore *ice = ice_store_at(world, place);
    const bool heat_waits = id != NO_ID && world->atmospheres.traits[id] & ATMOSPHERE_HEAT_WAITS;
    // A room gives each of its cells an atmosphere, and one that lies open may since have lost some.
    const bool is_missing = id == NO_ID && block->in_room & place_bit(place);
    const bool is_usual = id == NO_ID ? !is_missing : is_like(world, id, model);
    if (block->solid & place_bit(place) || (is_usual && !ice && !heat_waits && volume_l == CELL_VOLUME_L)) return;

    Collection item = map_in(&export->arena), saved = map_in(&export->arena);
    collection_put(&item, "at", value_of_coord(block_coord(block, place_slot(place)), &export->arena));
    if (volume_l != CELL_VOLUME_L) collection_put_number(&item, "volume", volume_l);
    if (id != NO_ID) {
        if (!export_contents(export, id, &item, &saved)) collection_put_text(&item, "gas", "vacuum");
        put_flags(world, id, &saved);
        if (!saved.value.count) collection_put(&saved, saved_flag_names[SAVED_TOUCHED], value_of_boolean(false));
    }
    if (is_missing) collection_put(&saved, "absent", value_of_boolean(true));
    if (heat_waits) collection_put_number(&saved, "waiting_heat", waiting_heat_at(world, id));
    if (ice) collection_put(&saved, "ice", export_amounts(export, ice->moles));
    export_item(export, &item, &saved);
}

void export_places(Export *export) {
    const World *world = export->world;
    const Grid *grid = &world->grid;
    yaml_write_section(&export->yaml, "solids");
    for (uint32_t index = 0; index < grid->blocks.count; index++) write_solids(export, grid->blocks.items[index]);

    IdList models = {0};
    yaml_write_section(&export->yaml, "rooms");
    for (uint32_t index = 0; index < world->rooms.count; index++) {
        const AtmosphereId model = model_cell(world, &world->rooms.items[index]);
        list_push(&models, model);
        write_room(export, &world->rooms.items[index], model);
    }

    yaml_write_section(&export->yaml, "cells");
    for (uint32_t index = 0; index < grid->blocks.count; index++) {
        const Block *block = grid->blocks.items[index];
        FOR_EACH_BIT (slot, block->volumes_l ? UINT64_MAX : block->present | block->icy | block->in_room) {
            const bool is_in_room = block->in_room >> slot & 1;
            assert(!is_in_room || block->rooms[slot] < models.count);
            write_cell(export, index * BLOCK_CELLS + (Place)slot,
                       is_in_room ? models.items[block->rooms[slot]] : NO_ID);
        }
    }
    list_free(&models);
}
