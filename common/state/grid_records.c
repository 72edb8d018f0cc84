#include "common/state/grid_records.h"

#include "common/state/contents.h"
#include "common/world/names.h"
#include "common/world/waiting_heat.h"

// Gas drifts and rockets fly past the limits on what users may build, so these are wider.
enum { FURTHEST = 4 * MAX_COORDINATE, MOST_BLOCKS = 4 * MAX_BLOCKS };

void put_coord(Bytes *out, Coord at) {
    put_signed(out, at.x);
    put_signed(out, at.y);
    put_signed(out, at.z);
}

static Coord take_coord(ByteReader *in) {
    Coord at;
    at.x = (int32_t)take_signed(in, -FURTHEST, FURTHEST);
    at.y = (int32_t)take_signed(in, -FURTHEST, FURTHEST);
    at.z = (int32_t)take_signed(in, -FURTHEST, FURTHEST);
    return at;
}

Place take_place(Restorer *restorer) {
    Grid *grid = &restorer->world->grid;
    const Coord at = take_coord(&restorer->in);
    return reader_require(&restorer->in, grid->blocks.count < MOST_BLOCKS, "it has too many blocks")
               ? grid_make(grid, at)
               : NO_ID;
}

static void put_origin(Bytes *out, const Block *block) {
    const OpenValue value = member_begin(out, TAG_ORIGIN, SHORT_VALUE);
    put_coord(out, block->origin);
    value_end(out, value);
}

static Place take_block(Restorer *restorer) {
    restorer_open(restorer, TAG_ORIGIN);
    const Place first = take_place(restorer);
    return reader_require(&restorer->in, !place_slot(first), "a block is out of line") ? first : NO_ID;
}

// Most masks are empty or full, and take one byte.
static void put_mask(Bytes *out, uint64_t mask) { put_signed(out, (int64_t)mask); }
static uint64_t take_mask(ByteReader *in) { return (uint64_t)take_signed(in, INT64_MIN, INT64_MAX); }

// The different structures of one block, in order of first appearance.
typedef struct {
    Structure entries[MOUNT_COUNT * BLOCK_CELLS];
    uint32_t count;
} Palette;

static uint32_t palette_entry(Palette *palette, Structure structure) {
    for (uint32_t entry = 0; entry < palette->count; entry++)
        if (palette->entries[entry] == structure) return entry;
    palette->entries[palette->count] = structure;
    return palette->count++;
}

static void put_structures(Bytes *out, TypeTable types, const Block *block) {
    Palette palette;
    palette.count = 0;
    const OpenValue mounts = member_begin(out, TAG_MOUNTS, LONG_VALUE);
    for (int mount = 0; mount < MOUNT_COUNT; mount++) {
        put_mask(out, block->occupied[mount]);
        put_mask(out, block->occupied[mount] & ~block->airtight[mount]);
        list_reserve(out, out->count + BLOCK_CELLS);
        uint8_t *at = out->items + out->count;
        FOR_EACH_BIT (slot, block->occupied[mount])
            *at++ = (uint8_t)palette_entry(&palette, block->structures[mount][slot]);
        out->count = (uint32_t)(at - out->items);
    }
    value_end(out, mounts);
    const OpenValue entries = member_begin(out, TAG_PALETTE, SHORT_VALUE);
    for (uint32_t entry = 0; entry < palette.count; entry++) {
        const Structure structure = palette.entries[entry];
        put_text(out, types.rows[structure_kind(structure)]->name);
        put_signed(out, structure_build_state(structure));
        put_whole(out, (structure & STRUCTURE_IS_THING) != 0);
    }
    value_end(out, entries);
}

bool put_geometry(RecordWriter *writer, uint32_t index) {
    const Block *block = writer->world->grid.blocks.items[index];
    Bytes *out = writer->out;
    uint64_t small = 0;
    for (unsigned slot = 0; block->volumes_l && slot < BLOCK_CELLS; slot++)
        small |= (uint64_t)(block->volumes_l[slot] != CELL_VOLUME_L) << slot;
    uint64_t occupied = 0;
    for (int mount = 0; mount < MOUNT_COUNT; mount++) occupied |= block->occupied[mount];
    if (!(block->solid | block->in_room | block->indoors | occupied | small)) return false;

    put_origin(out, block);
    const OpenValue masks = member_begin(out, TAG_MASKS, SHORT_VALUE);
    put_mask(out, block->solid);
    put_mask(out, block->in_room);
    put_mask(out, block->indoors);
    value_end(out, masks);
    if (small) {
        const OpenValue volumes = member_begin(out, TAG_VOLUMES, SHORT_VALUE);
        put_mask(out, small);
        FOR_EACH_BIT (slot, small) put_double(out, block_cell_volume_l(block, slot));
        value_end(out, volumes);
    }
    if (occupied) put_structures(out, writer->world->types, block);
    return true;
}

static void take_palette(Restorer *restorer, Palette *palette) {
    ByteReader *in = &restorer->in;
    const TypeTable types = restorer->world->types;
    restorer_open(restorer, TAG_PALETTE);
    while (in->at != in->end) {
        const ThingKind kind = restorer_find_type(restorer, take_blob(in));
        if (kind == THING_NONE) return;
        const int build_state = (int)take_signed(in, LEAST_BUILD_STATE, types.rows[kind]->finished_state);
        const bool is_thing = take_whole(in, 1);
        const bool fits =
            palette->count < COUNT_OF(palette->entries) && (is_thing || type_can_be_plain(types.rows[kind]));
        if (!reader_require(in, fits, "a structure is not possible")) return;
        palette->entries[palette->count++] = structure_pack(types, kind, build_state, is_thing);
    }
}

static void take_mounts(Restorer *restorer, const Palette *palette, Block *block, Mount mount) {
    ByteReader *in = &restorer->in;
    reader_require(in, !block->occupied[mount], "a block is repeated");
    block->occupied[mount] = take_mask(in);
    block->airtight[mount] = block->occupied[mount] & ~take_mask(in);
    FOR_EACH_BIT (slot, block->occupied[mount]) {
        const uint8_t *entry = take_bytes(in, 1);
        if (!entry || !reader_require(in, *entry < palette->count, "a structure is not in its block's palette")) return;
        const Structure structure = palette->entries[*entry];
        const ThingType *type = restorer->world->types.rows[structure_kind(structure)];
        if (!reader_require(in, type->stands == (mount == MOUNT_CENTRE ? STANDS_IN_CENTRE : STANDS_ON_FACE),
                            "a structure cannot stand there"))
            return;
        block->structures[mount][slot] = structure;
        restorer->mounted_things += (structure & STRUCTURE_IS_THING) != 0;
    }
}

static void take_volumes(Restorer *restorer, Place first) {
    ByteReader *in = &restorer->in;
    FOR_EACH_BIT (slot, take_mask(in)) {
        const double volume_l = take_double(in);
        if (reader_require(in, volume_l >= MIN_CELL_VOLUME_L && volume_l < CELL_VOLUME_L, "a volume is out of range"))
            grid_set_cell_volume(&restorer->world->grid, first + (Place)slot, volume_l);
    }
}

void take_geometry(Restorer *restorer) {
    ByteReader *in = &restorer->in;
    const Place first = take_block(restorer);
    if (first == NO_ID) return;
    Block *block = place_block(&restorer->world->grid, first);
    restorer_open(restorer, TAG_MASKS);
    block->solid = take_mask(in);
    block->in_room = take_mask(in);
    block->indoors = take_mask(in);
    restorer->room_cells += (uint64_t)__builtin_popcountll(block->in_room);
    if (restorer_open(restorer, TAG_VOLUMES)) take_volumes(restorer, first);
    Palette palette;
    palette.count = 0;
    take_palette(restorer, &palette);
    if (!restorer_open(restorer, TAG_MOUNTS)) return;
    for (Mount mount = 0; mount < MOUNT_COUNT; mount++) take_mounts(restorer, &palette, block, mount);
}

// Each cell starts with a byte of these. Cells at rest are alike, and take only that byte.
enum { STATE_FLAGS = CELL_TOUCHED | CELL_MET_PLACEHOLDER, AS_THE_CELL_BEFORE = 4 };
enum { FIRE_FLAGS_SHIFT = 3, WAITING_HEAT_FOLLOWS = 32, ALL_CELL_FLAGS = 63 };

static void put_ice(Bytes *out, const World *world, uint32_t index) {
    const uint64_t icy = world->grid.blocks.items[index]->icy;
    if (!icy) return;
    const OpenValue value = member_begin(out, TAG_ICE, LONG_VALUE);
    put_mask(out, icy);
    FOR_EACH_BIT (slot, icy) {
        const IceStore *store = ice_store_at(world, index * BLOCK_CELLS + (Place)slot);
        put_amounts(out, store->species, store->moles);
    }
    value_end(out, value);
}

static void take_ice(Restorer *restorer, Place first) {
    ByteReader *in = &restorer->in;
    if (!restorer_open(restorer, TAG_ICE)) return;
    FOR_EACH_BIT (slot, take_mask(in)) {
        double moles[SPECIES_COUNT];
        FOR_EACH_BIT (species, take_amounts(in, moles))
            if (reader_require(in, moles[species] > 0, "an amount of ice is not above 0"))
                ice_add(restorer->world, first + (Place)slot, (Species)species, moles[species]);
    }
}

bool put_cells(RecordWriter *writer, uint32_t index) {
    const World *world = writer->world;
    const Block *block = world->grid.blocks.items[index];
    Bytes *out = writer->out;
    if (!block->present && !block->icy) return false;
    put_origin(out, block);
    put_ice(out, world, index);
    const OpenValue masks = member_begin(out, TAG_MASKS, SHORT_VALUE);
    put_mask(out, block->present);
    value_end(out, masks);
    const OpenValue contents = member_begin(out, TAG_CONTENTS, LONG_VALUE);
    list_reserve(out, (size_t)out->count + BLOCK_CELLS * (1 + sizeof(double) + MOST_CONTENTS_BYTES));
    // A copy, which the compiler knows that the bytes written cannot change.
    const Atmospheres atmospheres = world->atmospheres;
    const CommonGases common = common_gases(&atmospheres);
    FOR_EACH_BIT (slot, block->present) {
        __builtin_prefetch(&atmospheres.common[block->atmospheres[slot]]);
        __builtin_prefetch(&world->cells[block->atmospheres[slot]]);
    }
    uint8_t *at = out->items + out->count, *before = at;
    size_t before_length = 0;
    double before_energy_j = 0;
    FOR_EACH_BIT (slot, block->present) {
        const AtmosphereId id = block->atmospheres[slot];
        const double energy_j = atmospheres.common[id].lane[LANE_ENERGY];
        uint8_t *flags = at;
        at++;
        *flags =
            (uint8_t)((world->cells[id].flags & STATE_FLAGS) | stored_fire(atmospheres.traits[id]) << FIRE_FLAGS_SHIFT);
        if (atmospheres.traits[id] & ATMOSPHERE_HEAT_WAITS) {
            *flags |= WAITING_HEAT_FOLLOWS;
            at = write_double(at, waiting_heat_at(world, id));
        }
        const size_t length = (size_t)(write_contents(at, &atmospheres, &common, id) - at);
        if (energy_j == before_energy_j && length == before_length && !memcmp(at, before, length)) {
            *flags |= AS_THE_CELL_BEFORE;
            continue;
        }
        before = at;
        before_length = length;
        before_energy_j = energy_j;
        at += length;
    }
    out->count = (uint32_t)(at - out->items);
    value_end(out, contents);
    return true;
}

void take_cells(Restorer *restorer) {
    ByteReader *in = &restorer->in;
    World *world = restorer->world;
    const Place first = take_block(restorer);
    if (first == NO_ID) return;
    take_ice(restorer, first);
    ExactContents contents = {0};
    restorer_open(restorer, TAG_MASKS);
    const uint64_t present = take_mask(in);
    restorer_open(restorer, TAG_CONTENTS);
    FOR_EACH_BIT (slot, present) {
        const uint64_t flags = take_whole(in, ALL_CELL_FLAGS);
        const double waiting_heat_j = flags & WAITING_HEAT_FOLLOWS ? take_amount(in) : 0;
        if (!(flags & AS_THE_CELL_BEFORE)) take_exact_contents(in, &contents);
        if (in->problem) return;
        AtmosphereId id = place_atmosphere(&world->grid, first + (Place)slot);
        if (id == NO_ID) id = cell_create(world, first + (Place)slot);
        atmosphere_restore(&world->atmospheres, id, &contents);
        world->cells[id].flags = (uint8_t)((world->cells[id].flags & ~STATE_FLAGS) | (uint8_t)(flags & STATE_FLAGS));
        world->atmospheres.traits[id] |= traits_of_stored_fire(flags >> FIRE_FLAGS_SHIFT);
        if (world->atmospheres.traits[id] & ATMOSPHERE_SPARKED) list_push(&world->sparked_cells, id);
        if (flags & WAITING_HEAT_FOLLOWS) list_push(&world->zones.restored_heat, (RestoredHeat){id, waiting_heat_j});
    }
}

// A room's cells keep their order, as runs along z.
bool put_room(RecordWriter *writer, uint32_t index) {
    const Grid *grid = &writer->world->grid;
    const Room *room = &writer->world->rooms.items[index];
    put_whole_member(writer->out, TAG_INDEX, index);
    put_text_member(writer->out, TAG_NAME, room->name);
    put_whole_member(writer->out, TAG_COUNT, room->count);
    const OpenValue runs = member_begin(writer->out, TAG_ITEMS, LONG_VALUE);
    for (uint32_t first = 0, end = 0; first < room->count; first = end) {
        end = first + 1;
        while (end < room->count && room->places[end] == place_step(grid, room->places[end - 1], FACE_PLUS_Z)) end++;
        put_coord(writer->out, place_coord(grid, room->places[first]));
        put_whole(writer->out, end - first);
    }
    value_end(writer->out, runs);
    return true;
}

void take_room(Restorer *restorer) {
    ByteReader *in = &restorer->in;
    World *world = restorer->world;
    const uint32_t index = world->rooms.count;
    restorer_check_index(restorer, index);
    restorer_open(restorer, TAG_NAME);
    list_push(&world->rooms, (Room){.name = restorer_take_text(restorer, MAX_NAME_BYTES)});
    restorer_open(restorer, TAG_COUNT);
    Room *room = &world->rooms.items[index];
    const uint32_t count =
        (uint32_t)take_whole(in, restorer->room_cells < MAX_CELLS ? restorer->room_cells : MAX_CELLS);
    if (!restorer_check_name(restorer, room->name)) return;
    name_add(world, NAMED_ROOM, index);
    room->places = reallocate(NULL, count, sizeof(Place));
    restorer->room_cells -= count;
    world->room_cell_count += count;
    restorer_open(restorer, TAG_ITEMS);
    while (room->count < count && !in->problem) {
        Place place = grid_find(&world->grid, take_coord(in));
        for (uint64_t run = take_whole(in, count - room->count); run; run--) {
            Block *block = place == NO_ID ? NULL : place_block(&world->grid, place);
            const bool is_free = block && block->in_room & place_bit(place) && block->rooms[place_slot(place)] == NO_ID;
            if (!reader_require(in, is_free, "a room's cell is not its own")) return;
            block->rooms[place_slot(place)] = index;
            room->places[room->count++] = place;
            // Every indoor cell has an atmosphere. Made in this order, they lie in memory as mixing visits them.
            if (block->indoors & ~block->present & place_bit(place)) cell_create(world, place);
            place = place_step(&world->grid, place, FACE_PLUS_Z);
        }
    }
}

static int compare_coords(const void *first, const void *second) {
    const Coord *a = first, *b = second;
    return a->x != b->x ? a->x - b->x : a->y != b->y ? a->y - b->y : a->z - b->z;
}

bool put_indoors_seeds(RecordWriter *writer, uint32_t index) {
    (void)index;
    const uint32_t listed = writer->world->indoors_seeds.count;
    if (!listed) return false;
    Coord *seeds = reallocate(NULL, listed, sizeof *seeds);
    memcpy(seeds, writer->world->indoors_seeds.items, listed * sizeof *seeds);
    qsort(seeds, listed, sizeof *seeds, compare_coords);
    uint32_t count = 1;
    for (uint32_t i = 1; i < listed; i++)
        if (!coord_equal(seeds[i], seeds[count - 1])) seeds[count++] = seeds[i];
    const OpenValue items = member_begin(writer->out, TAG_ITEMS, LONG_VALUE);
    for (uint32_t i = 0; i < count; i++) put_coord(writer->out, seeds[i]);
    value_end(writer->out, items);
    free(seeds);
    return true;
}

void take_indoors_seeds(Restorer *restorer) {
    restorer_open(restorer, TAG_ITEMS);
    while (restorer->in.at != restorer->in.end) {
        const Coord seed = take_coord(&restorer->in);
        list_push(&restorer->world->indoors_seeds, seed);
    }
}
