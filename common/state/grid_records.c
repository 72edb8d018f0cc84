// The records of blocks, their cells' contents, and rooms.
#include "common/state/records.h"
#include "common/things/structure.h"
#include "common/world/names.h"

#include <math.h>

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

static Place take_block(Restorer *restorer) {
    const Place first = take_place(restorer);
    return reader_require(&restorer->in, !place_slot(first), "a block is out of line") ? first : NO_ID;
}

// Most masks are empty or full, and take one byte.
static void put_mask(Bytes *out, uint64_t mask) { put_signed(out, (int64_t)mask); }
static uint64_t take_mask(ByteReader *in) { return (uint64_t)take_signed(in, INT64_MIN, INT64_MAX); }

bool put_geometry(RecordWriter *writer, uint32_t index) {
    const Block *block = writer->world->grid.blocks.items[index];
    Bytes *out = writer->out;
    uint64_t small = 0, any = block->solid | block->in_room | block->indoors;
    for (unsigned slot = 0; block->volumes_l && slot < BLOCK_CELLS; slot++)
        small |= (uint64_t)(block->volumes_l[slot] != CELL_VOLUME_L) << slot;
    for (int mount = 0; mount < MOUNT_COUNT; mount++) any |= block->occupied[mount];
    if (!any && !small) return false;
    put_coord(out, block->origin);
    put_mask(out, block->solid);
    put_mask(out, block->in_room);
    put_mask(out, block->indoors);
    put_mask(out, small);
    FOR_EACH_BIT (slot, small) put_double(out, block_cell_volume_l(block, slot));
    for (int mount = 0; mount < MOUNT_COUNT; mount++) {
        put_mask(out, block->occupied[mount]);
        put_mask(out, block->occupied[mount] & ~block->airtight[mount]);
        FOR_EACH_BIT (slot, block->occupied[mount]) list_push(out, block->structures[mount][slot]);
    }
    return true;
}

static bool structure_fits(uint8_t structure, Mount mount) {
    const unsigned kind = structure_kind(structure);
    if (kind == THING_NONE || kind >= THING_KIND_COUNT || structure & STRUCTURE_ROOM_WALL) return false;
    const ThingType *type = thing_types[kind];
    return type->stands == (mount == MOUNT_CENTRE ? STANDS_IN_CENTRE : STANDS_ON_FACE) &&
           structure_build_state(structure) <= type->finished_state &&
           (structure & STRUCTURE_IS_THING || (type_is_structure(type) && !type->registers));
}

static void take_structures(Restorer *restorer, Block *block, Mount mount) {
    ByteReader *in = &restorer->in;
    reader_require(in, !block->occupied[mount], "a block is repeated");
    block->occupied[mount] = take_mask(in);
    block->airtight[mount] = block->occupied[mount] & ~take_mask(in);
    FOR_EACH_BIT (slot, block->occupied[mount]) {
        const uint8_t *structure = take_bytes(in, 1);
        if (!structure || !reader_require(in, structure_fits(*structure, mount), "a structure cannot stand there"))
            return;
        block->structures[mount][slot] = *structure;
        restorer->mounted_things += (*structure & STRUCTURE_IS_THING) != 0;
    }
}

void take_geometry(Restorer *restorer) {
    ByteReader *in = &restorer->in;
    Grid *grid = &restorer->world->grid;
    const Place first = take_block(restorer);
    if (first == NO_ID) return;
    Block *block = place_block(grid, first);
    block->solid = take_mask(in);
    block->in_room = take_mask(in);
    block->indoors = take_mask(in);
    restorer->room_cells += (uint64_t)__builtin_popcountll(block->in_room);
    FOR_EACH_BIT (slot, take_mask(in)) {
        const double volume_l = take_double(in);
        if (reader_require(in, volume_l >= MIN_CELL_VOLUME_L && volume_l < CELL_VOLUME_L, "a volume is out of range"))
            grid_set_cell_volume(grid, first + (Place)slot, volume_l);
    }
    for (Mount mount = 0; mount < MOUNT_COUNT; mount++) take_structures(restorer, block, mount);
}

// Contents are the set of species present, the gases' three carried totals, each amount, and any liquids' energy.
enum { MOST_CONTENTS_BYTES = sizeof(SpeciesSet) + (SPECIES_COUNT + 4) * sizeof(double) };

// The gases that the common line holds, in the order of the species table. Most atmospheres have nothing else.
typedef struct {
    unsigned count;
    uint8_t lanes[LINE_LANES], species[LINE_LANES];
} CommonGases;

static CommonGases common_gases(const Atmospheres *atmospheres) {
    CommonGases gases = {0};
    FOR_EACH_BIT (species, atmospheres->known_gases) {
        if (atmospheres->lane_of[species] >= LINE_LANES) continue;
        gases.lanes[gases.count] = atmospheres->lane_of[species];
        gases.species[gases.count++] = (uint8_t)species;
    }
    return gases;
}

static inline uint8_t *write_amount(uint8_t *at, double moles, uint64_t species, SpeciesSet *present) {
    if (moles == 0) return at;
    *present |= 1U << species;
    return write_double(at, moles);
}

__attribute__((always_inline)) static inline uint8_t *write_contents(uint8_t *start, const Atmospheres *atmospheres,
                                                                     const CommonGases *common, AtmosphereId id) {
    const double *lane = atmospheres->common[id].lane;
    uint8_t *at = start + sizeof(SpeciesSet);
    for (int total = 0; total < FIRST_GAS_LANE; total++) at = write_double(at, lane[total] + 0.0); // never -0
    SpeciesSet present = 0;
    if (atmospheres->traits[id] & (ATMOSPHERE_RARE | ATMOSPHERE_WET)) {
        FOR_EACH_BIT (species, atmosphere_species(atmospheres, id)) {
            at = write_amount(at, atmosphere_moles(atmospheres, id, (Species)species), species, &present);
        }
        if (present & ALL_LIQUIDS) at = write_double(at, atmospheres->liquids[id].energy_j + 0.0);
    } else {
        for (unsigned i = 0; i < common->count; i++)
            at = write_amount(at, lane[common->lanes[i]], common->species[i], &present);
    }
    present = htole32(present);
    memcpy(start, &present, sizeof present);
    return at;
}

void put_contents(Bytes *out, const Atmospheres *atmospheres, AtmosphereId id) {
    const CommonGases common = common_gases(atmospheres);
    list_reserve(out, (size_t)out->count + MOST_CONTENTS_BYTES);
    out->count = (uint32_t)(write_contents(out->items + out->count, atmospheres, &common, id) - out->items);
}

double take_amount(ByteReader *in) {
    const double amount = take_double(in);
    return reader_require(in, isfinite(amount), "an amount is not finite") ? amount : 0;
}

static void take_exact_contents(ByteReader *in, ExactContents *contents) {
    *contents = (ExactContents){0};
    SpeciesSet present = 0;
    const uint8_t *bytes = take_bytes(in, sizeof present);
    if (bytes) memcpy(&present, bytes, sizeof present);
    present = le32toh(present);
    if (!reader_require(in, present <= ALL_SPECIES, "a species is unknown")) return;
    contents->gas_moles = take_amount(in);
    contents->gas_heat_capacity = take_amount(in);
    contents->gas_energy_j = take_amount(in);
    FOR_EACH_BIT (species, present) contents->moles[species] = take_amount(in);
    if (present & ALL_LIQUIDS) contents->liquid_energy_j = take_amount(in);
}

void take_contents(ByteReader *in, Atmospheres *atmospheres, AtmosphereId id) {
    ExactContents contents;
    take_exact_contents(in, &contents);
    atmosphere_restore(atmospheres, id, &contents);
}

// Each cell starts with a byte of these. Cells at rest are alike, and take only that byte.
enum { STATE_FLAGS = CELL_TOUCHED | CELL_MET_PLACEHOLDER, AS_THE_CELL_BEFORE = 4 };

bool put_cells(RecordWriter *writer, uint32_t index) {
    const World *world = writer->world;
    const Block *block = world->grid.blocks.items[index];
    Bytes *out = writer->out;
    if (!block->present) return false;
    put_coord(out, block->origin);
    put_mask(out, block->present);
    list_reserve(out, (size_t)out->count + BLOCK_CELLS * (1 + MOST_CONTENTS_BYTES));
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
        uint8_t *flags = at++;
        *flags = world->cells[id].flags & STATE_FLAGS;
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
    return true;
}

void take_cells(Restorer *restorer) {
    ByteReader *in = &restorer->in;
    World *world = restorer->world;
    const Place first = take_block(restorer);
    if (first == NO_ID) return;
    ExactContents contents = {0};
    FOR_EACH_BIT (slot, take_mask(in)) {
        const uint64_t flags = take_whole(in, STATE_FLAGS | AS_THE_CELL_BEFORE);
        if (!(flags & AS_THE_CELL_BEFORE)) take_exact_contents(in, &contents);
        if (in->problem) return;
        AtmosphereId id = place_atmosphere(&world->grid, first + (Place)slot);
        if (id == NO_ID) id = cell_create(world, first + (Place)slot);
        atmosphere_restore(&world->atmospheres, id, &contents);
        world->cells[id].flags = (uint8_t)((world->cells[id].flags & ~STATE_FLAGS) | (uint8_t)(flags & STATE_FLAGS));
    }
}

// A room's cells keep their order, as runs along z.
bool put_room(RecordWriter *writer, uint32_t index) {
    const Grid *grid = &writer->world->grid;
    const Room *room = &writer->world->rooms.items[index];
    put_whole(writer->out, index);
    put_text(writer->out, room->name);
    put_whole(writer->out, room->count);
    for (uint32_t first = 0, end = 0; first < room->count; first = end) {
        for (end++; end < room->count && room->places[end] == place_step(grid, room->places[end - 1], FACE_PLUS_Z);)
            end++;
        put_coord(writer->out, place_coord(grid, room->places[first]));
        put_whole(writer->out, end - first);
    }
    return true;
}

void take_room(Restorer *restorer) {
    ByteReader *in = &restorer->in;
    World *world = restorer->world;
    const uint32_t index = world->rooms.count;
    take_index(in, index);
    list_push(&world->rooms, (Room){.name = take_text(in, MAX_NAME_BYTES)});
    Room *room = &world->rooms.items[index];
    const uint32_t count =
        (uint32_t)take_whole(in, restorer->room_cells < MAX_CELLS ? restorer->room_cells : MAX_CELLS);
    if (!restorer_check_name(restorer, room->name)) return;
    name_add(world, NAMED_ROOM, index);
    room->places = reallocate(NULL, count, sizeof(Place));
    restorer->room_cells -= count;
    world->room_cell_count += count;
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
    const IdList *places = &writer->world->indoors_seeds;
    if (!places->count) return false;
    Coord *seeds = reallocate(NULL, places->count, sizeof *seeds);
    for (uint32_t i = 0; i < places->count; i++) seeds[i] = place_coord(&writer->world->grid, places->items[i]);
    qsort(seeds, places->count, sizeof *seeds, compare_coords);
    uint32_t count = 1;
    for (uint32_t i = 1; i < places->count; i++)
        if (!coord_equal(seeds[i], seeds[count - 1])) seeds[count++] = seeds[i];
    put_whole(writer->out, count);
    for (uint32_t i = 0; i < count; i++) put_coord(writer->out, seeds[i]);
    free(seeds);
    return true;
}

void take_indoors_seeds(Restorer *restorer) {
    for (uint64_t left = take_whole(&restorer->in, UINT32_MAX); left && !restorer->in.problem; left--) {
        const Place seed = take_place(restorer);
        list_push(&restorer->world->indoors_seeds, seed);
    }
}
