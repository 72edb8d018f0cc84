// Blocks are held in their published, rounded form, which is what the frame's hash covers. Those that have changed
// are listed as unmirrored, and replica_blocks_mirror turns just those back into geometry and moles in a World.
#include "client/lib/replica_blocks.h"

#include "common/world/empty_blocks.h"
#include "common/world/geometry.h"
#include "proto/frame_hash.h"

// A tick can take a world a little past the limits that refuse commands.
enum { MOST_BLOCKS = 2 * MAX_BLOCKS, MOST_CELLS = 2 * MAX_CELLS };
enum { FEWEST_BLOCKS_BETWEEN_DROPS = 1024 };

// Stands for a pressure that was rounded to 0, so that the cell still has a temperature and shares.
#define FAINT_PRESSURE_KPA 0.0005

typedef struct HeldBlock {
    Coord origin;
    uint32_t geometry_sum, cells_sum;
    HeldCells cells;
    Marks *marks;      // NULL while it has neither fire nor ice
    Text new_geometry; // as it was sent, until it is mirrored
    bool has_geometry;
    bool is_unmirrored;
    bool is_in_world; // it held something when it was last mirrored
} HeldBlock;

static uint32_t term_of(const HeldBlock *block) {
    return block_term(block->origin.x / BLOCK_SIDE, block->origin.y / BLOCK_SIDE, block->origin.z / BLOCK_SIDE,
                      block->geometry_sum + block->cells_sum);
}

static int32_t read_ordinate(ByteReader *reader) {
    return (int32_t)take_signed(reader, -MAX_PUBLISHED_COORDINATE >> 2, MAX_PUBLISHED_COORDINATE >> 2) * BLOCK_SIDE;
}

static Coord read_origin(ByteReader *reader) {
    Coord origin;
    origin.x = read_ordinate(reader);
    origin.y = read_ordinate(reader);
    origin.z = read_ordinate(reader);
    return origin;
}

static HeldBlock *block_to_change(ReplicaBlocks *held, Coord origin) {
    uint32_t id = id_map_get(&held->by_key, block_key(origin));
    if (id == NO_ID) {
        id = held->blocks.count;
        id_map_put(&held->by_key, block_key(origin), id);
        list_push(&held->blocks, (HeldBlock){.origin = origin});
    }
    HeldBlock *block = &held->blocks.items[id];
    if (!block->is_unmirrored) list_push(&held->unmirrored, id);
    block->is_unmirrored = true;
    return block;
}

static void apply_geometry(HeldBlock *block, ByteReader *reader) {
    const uint8_t *start = reader->at;
    GeometryRows rows;
    read_geometry(reader, &rows);
    static const GeometryRows empty;
    block->has_geometry = memcmp(&rows, &empty, sizeof rows) != 0;
    block->geometry_sum = geometry_rows_sum(&rows);
    block->new_geometry.count = 0;
    text_append(&block->new_geometry, (const char *)start, (size_t)(reader->at - start));
}

static void apply_cells(ReplicaBlocks *held, HeldBlock *block, ByteReader *reader, uint8_t flags) {
    CellRows rows;
    held_cells_unpack(&block->cells, &rows);
    read_cells(reader, flags, &rows);
    held->cell_count += (uint64_t)(__builtin_popcountll(rows.present) - __builtin_popcountll(block->cells.present));
    held_cells_pack(&block->cells, &rows);
    sum_cell_rows(&rows, &block->cells_sum);
}

static bool holds_anything(const HeldBlock *block) { return block->has_geometry || block->cells.present; }

static void block_free(HeldBlock *block) {
    free(block->cells.halves);
    free(block->marks);
    list_free(&block->new_geometry);
}

// An empty block is the same as one that was never sent, once the World too has heard that it is empty.
static void drop_empty_blocks(ReplicaBlocks *held) {
    const uint32_t count = held->blocks.count;
    held->blocks.count = 0;
    held->unmirrored.count = 0;
    id_map_free(&held->by_key);
    for (uint32_t i = 0; i < count; i++) {
        HeldBlock block = held->blocks.items[i];
        if (!holds_anything(&block) && !block.marks && !block.is_in_world) {
            block_free(&block);
            continue;
        }
        id_map_put(&held->by_key, block_key(block.origin), held->blocks.count);
        if (block.is_unmirrored) list_push(&held->unmirrored, held->blocks.count);
        list_push(&held->blocks, block);
    }
    held->drop_at = held->blocks.count + held->blocks.count / 2 + FEWEST_BLOCKS_BETWEEN_DROPS;
}

bool replica_apply_blocks(ReplicaBlocks *held, const uint8_t *records, size_t size) {
    ByteReader reader = reader_of(records, size);
    while (reader.at < reader.end) {
        const Coord origin = read_origin(&reader);
        const uint8_t flags = take_byte(&reader);
        if (reader.problem || flags & ~RECORD_FLAGS) return false;
        HeldBlock *block = block_to_change(held, origin);
        held->hash -= term_of(block);
        if (flags & RECORD_GEOMETRY) apply_geometry(block, &reader);
        if (flags & ~RECORD_GEOMETRY) apply_cells(held, block, &reader, flags);
        held->hash += term_of(block);
        if (reader.problem || held->blocks.count > MOST_BLOCKS || held->cell_count > MOST_CELLS) return false;
    }
    if (held->blocks.count >= held->drop_at) drop_empty_blocks(held);
    return true;
}

bool replica_apply_marks(ReplicaBlocks *held, const uint8_t *records, size_t size) {
    ByteReader reader = reader_of(records, size);
    while (reader.at < reader.end) {
        const Coord origin = read_origin(&reader);
        Marks marks;
        read_marks(&reader, &marks);
        if (reader.problem || held->blocks.count >= MOST_BLOCKS) return false;
        HeldBlock *block = block_to_change(held, origin);
        free(block->marks);
        block->marks = NULL;
        if (!marks.burning && !marks.icy) continue;
        block->marks = reallocate(NULL, 1, sizeof marks);
        *block->marks = marks;
    }
    return true;
}

static const HeldBlock *block_at(const ReplicaBlocks *held, Coord at) {
    const uint32_t id = id_map_get(&held->by_key, block_key(at));
    return id != NO_ID && coord_equal(held->blocks.items[id].origin, block_origin(at)) ? &held->blocks.items[id] : NULL;
}

const Marks *replica_marks(const ReplicaBlocks *held, Coord at) {
    const HeldBlock *block = block_at(held, at);
    return block ? block->marks : NULL;
}

bool replica_cell(const ReplicaBlocks *held, Coord at, PublishedCell *cell) {
    const HeldBlock *block = block_at(held, at);
    return block && held_cell(&block->cells, coord_slot(at), cell);
}

static void mirror_geometry(const Text *packed, World *world, Place first) {
    ByteReader reader = reader_of((const uint8_t *)packed->items, packed->count);
    GeometryRows rows;
    read_geometry(&reader, &rows);
    Block *block = place_block(&world->grid, first);
    block->solid = 0;
    block->indoors = 0;
    for (unsigned slot = 0; slot < BLOCK_CELLS; slot++) {
        const int32_t flags = rows.columns[COLUMN_FLAGS][slot];
        block->solid |= (uint64_t)((flags & FLAG_SOLID) != 0) << slot;
        block->indoors |= (uint64_t)((flags & FLAG_INDOORS) != 0) << slot;
        grid_set_cell_volume(&world->grid, first + slot, published_volume_l(rows.columns[COLUMN_VOLUME][slot]));
        for (int mount = 0; mount < MOUNT_COUNT; mount++)
            geometry_put(world, mount_id(first + slot, (Mount)mount),
                         published_structure(world->types, rows.columns[COLUMN_STRUCTURES + mount][slot]),
                         flags & FLAG_AIRTIGHT << mount);
    }
}

static void write_at_temperature(Atmospheres *atmospheres, AtmosphereId id, Gas *gas, double temperature_k) {
    gas->energy_j = gas_heat_capacity(gas) * temperature_k;
    atmosphere_write(atmospheres, id, gas);
}

// Liquids first, since the volume that they leave decides how much gas gives the pressure.
static void mirror_contents(const PublishedCell *cell, Atmospheres *atmospheres, AtmosphereId id) {
    Gas gas = {0};
    double litres_per_mol = 0;
    for (int liquid = GAS_COUNT; liquid < SPECIES_COUNT; liquid++)
        litres_per_mol += cell->shares[liquid] * species_table[liquid].litres_per_mol;
    for (int liquid = GAS_COUNT; litres_per_mol > 0 && liquid < SPECIES_COUNT; liquid++)
        gas.moles[liquid] = cell->shares[liquid] * cell->liquid_l / litres_per_mol;
    write_at_temperature(atmospheres, id, &gas, cell->temperature_k);
    if (cell->temperature_k == 0) return;
    const double pressure_kpa = cell->pressure_kpa > 0 ? cell->pressure_kpa : FAINT_PRESSURE_KPA;
    const double moles = pressure_kpa * atmospheres->volumes[id].gas_l / (GAS_CONSTANT * cell->temperature_k);
    for (int species = 0; species < GAS_COUNT; species++) gas.moles[species] = cell->shares[species] * moles;
    write_at_temperature(atmospheres, id, &gas, cell->temperature_k);
}

// As on the server, a new cell waits in `zones.stale` for the next tick to link it to its neighbours. So the client's
// world is ready to simulate, and it is the gate in game_tick that stops it.
static void create_cell(World *world, Place place) {
    IdList *stale = &world->zones.stale;
    // No tick empties the list here, and cells come and go, so it is rebuilt whenever it is mostly repeats.
    if (stale->count > 2 * world->atmospheres.count) {
        stale->count = 0;
        for (AtmosphereId id = 0; id < world->atmospheres.count; id++)
            if (world->cells[id].place != NO_ID) list_push(stale, id);
    }
    zones_invalidate(world, cell_create(world, place));
}

static void mirror_cells(const HeldCells *cells, World *world, Place first) {
    const Block *block = place_block(&world->grid, first);
    FOR_EACH_BIT (slot, block->present & ~cells->present) cell_destroy(world, block->atmospheres[slot]);
    FOR_EACH_BIT (slot, cells->present & ~block->present) create_cell(world, first + (Place)slot);
    FOR_EACH_BIT (slot, cells->present) {
        PublishedCell cell;
        held_cell(cells, (unsigned)slot, &cell);
        atmosphere_set_volume(&world->atmospheres, block->atmospheres[slot], block_cell_volume_l(block, slot));
        mirror_contents(&cell, &world->atmospheres, block->atmospheres[slot]);
    }
}

void replica_blocks_mirror(ReplicaBlocks *held, World *world) {
    for (uint32_t i = 0; i < held->unmirrored.count; i++) {
        HeldBlock *block = &held->blocks.items[held->unmirrored.items[i]];
        const Place first = grid_make(&world->grid, block->origin);
        if (block->new_geometry.count) mirror_geometry(&block->new_geometry, world, first);
        list_free(&block->new_geometry);
        mirror_cells(&block->cells, world, first);
        block->is_unmirrored = false;
        block->is_in_world = holds_anything(block);
    }
    held->unmirrored.count = 0;
    empty_blocks_release_if_due(world);
}

void replica_blocks_free(ReplicaBlocks *held) {
    for (uint32_t i = 0; i < held->blocks.count; i++) block_free(&held->blocks.items[i]);
    list_free(&held->blocks);
    list_free(&held->unmirrored);
    id_map_free(&held->by_key);
    *held = (ReplicaBlocks){0};
}
