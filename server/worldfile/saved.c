// The built world is saved record by record, with the given members in place of its own, and restored from those
// records. So the restorer checks every value, and rebuilds all that follows from them. What records hold only in bulk,
// which is cells, atmospheres and the order of the pool, is first written into the built world itself.
#include "server/worldfile/saved.h"

#include "common/build/create.h"
#include "common/state/contents.h"
#include "common/state/records.h"
#include "common/state/save.h"
#include "common/things/structure.h"
#include "server/worldfile/saved_record.h"

#include <float.h>

#define ROUNDING 1e-9

const char *const saved_flag_names[SAVED_FLAG_COUNT] = {"touched", "met_placeholder", "sparked", "burning"};

ExactContents saved_contents(const World *world, AtmosphereId id) {
    uint8_t bytes[MOST_CONTENTS_BYTES];
    const CommonGases common = common_gases(&world->atmospheres);
    const uint8_t *end = write_contents(bytes, &world->atmospheres, &common, id);
    ByteReader in = reader_of(bytes, (size_t)(end - bytes));
    ExactContents contents;
    take_exact_contents(&in, &contents);
    return contents;
}

static bool is_near(double first, double second) { return fabs(first - second) <= ROUNDING * fabs(second); }

// Totals only undo the rounding of `gas`. If they disagree with it, someone has edited the gas, and it stands.
static bool apply_totals(World *world, AtmosphereId id, const Value *list, Error *error) {
    if (!list) return true;
    if (id == NO_ID || list->kind != VALUE_LIST || list->count != 4)
        return wrong_value(error, list, SAVED_TOTALS, "four numbers, beside a gas");
    const ExactContents built = saved_contents(world, id);
    ExactContents exact = built;
    double *const totals[] = {&exact.gas_moles, &exact.gas_heat_capacity, &exact.gas_energy_j, &exact.liquid_energy_j};
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        if (!read_quantity(&list->items[i], SAVED_TOTALS, UNIT_NONE, 0, DBL_MAX, totals[i], error)) return false;
    if (is_near(exact.gas_moles, built.gas_moles) && is_near(exact.gas_heat_capacity, built.gas_heat_capacity) &&
        is_near(exact.gas_energy_j + exact.liquid_energy_j, built.gas_energy_j + built.liquid_energy_j))
        atmosphere_restore(&world->atmospheres, id, &exact);
    return true;
}

static bool apply_ice(World *world, Place place, const Value *map, Error *error) {
    if (!map) return true;
    if (map->kind != VALUE_MAP) return wrong_value(error, map, "ice", "a map such as {water: 50}");
    for (uint32_t i = 0; i < map->count; i++) {
        const Value *key = &map->items[2 * i];
        const char *name = NULL;
        Species species;
        double moles = 0;
        if (!read_text(key, "a species", MAX_NAME_BYTES, &name, error)) return false;
        if (!species_find(name, &species, error)) return error_locate(error, key);
        if (!read_quantity(key + 1, "ice", UNIT_AMOUNT, 0, MAX_MOLES, &moles, error)) return false;
        if (moles > 0) ice_add(world, place, species, moles);
    }
    return true;
}

static uint8_t with_bit(uint8_t bits, unsigned bit, bool is_set) {
    return (uint8_t)(is_set ? bits | bit : bits & ~bit);
}

static bool apply_flags(World *world, AtmosphereId id, const Value *const *found, Error *error) {
    bool flags[SAVED_FLAG_COUNT] = {0};
    for (int flag = 0; flag < SAVED_FLAG_COUNT; flag++)
        if (!read_boolean(found[flag], saved_flag_names[flag], &flags[flag], error)) return false;
    uint8_t *own = &world->cells[id].flags, *traits = &world->atmospheres.traits[id];
    *own = with_bit(*own, CELL_TOUCHED, flags[SAVED_TOUCHED]);
    *own = with_bit(*own, CELL_MET_PLACEHOLDER, flags[SAVED_MET_PLACEHOLDER]);
    *traits = with_bit(*traits, ATMOSPHERE_SPARKED, flags[SAVED_SPARKED]);
    *traits = with_bit(*traits, ATMOSPHERE_BURNING, flags[SAVED_BURNING]);
    return true;
}

static bool apply_to_cell(World *world, Coord at, const Value *saved, Error *error) {
    enum { TOTALS = SAVED_FLAG_COUNT, ICE, ABSENT, WAITING_HEAT, KEY_COUNT };
    const char *keys[KEY_COUNT] = {[TOTALS] = SAVED_TOTALS, "ice", "absent", "waiting_heat"};
    memcpy(keys, saved_flag_names, sizeof saved_flag_names);
    const Value *found[KEY_COUNT];
    bool is_absent = false;
    const Place place = grid_make(&world->grid, at);
    if (!read_keys(saved, "a cell's saved", keys, KEY_COUNT, found, error) ||
        !read_boolean(found[ABSENT], "absent", &is_absent, error) || !apply_ice(world, place, found[ICE], error))
        return false;
    const AtmosphereId id = place_atmosphere(&world->grid, place);
    if (id == NO_ID) return true;
    if (!is_absent) return apply_totals(world, id, found[TOTALS], error) && apply_flags(world, id, found, error);
    if (!(place_block(&world->grid, place)->indoors & place_bit(place))) cell_destroy(world, id);
    return true;
}

static bool apply_to_room(World *world, const SavedItem *item, Error *error) {
    const Room *room = &world->rooms.items[item->index];
    if (value_member(&item->saved, "waiting_heat"))
        return failure_at(error, &item->saved, ERROR_BAD_REQUEST, "only a cell has waiting_heat");
    for (uint32_t i = 0; i < room->count; i++)
        if (!apply_to_cell(world, place_coord(&world->grid, room->places[i]), &item->saved, error)) return false;
    return true;
}

static AtmosphereId atmosphere_of(const World *world, const SavedItem *item) {
    if (item->kind == RECORD_PIPE) return world->pipes.items[item->index].atmosphere;
    return item->kind == RECORD_THING ? thing_at(&world->things, item->index)->atmosphere : NO_ID;
}

static bool apply_in_place(World *world, const SavedItem *item, Error *error) {
    if (item->kind == RECORD_CELLS) return apply_to_cell(world, item->at, &item->saved, error);
    if (item->kind == RECORD_ROOM) return apply_to_room(world, item, error);
    return apply_totals(world, atmosphere_of(world, item), value_member(&item->saved, SAVED_TOTALS), error);
}

typedef struct {
    int64_t wanted_slot;
    uint32_t slot, thing;
} Turn;

static int compare_turns(const void *first, const void *second) {
    const Turn *a = first, *b = second;
    if (a->wanted_slot != b->wanted_slot) return a->wanted_slot < b->wanted_slot ? -1 : 1;
    return a->slot < b->slot ? -1 : a->slot > b->slot;
}

// The slots are taken as an order, so things can be added to the file and removed from it.
static bool order_pool(World *world, const SavedItems *items, Error *error) {
    LIST(Turn) turns = {0};
    for (uint32_t slot = 0; slot < world->pool.members.count; slot++)
        list_push(&turns, (Turn){slot, slot, pool_item_index(world->pool.members.items[slot])});
    bool is_valid = true;
    for (uint32_t i = 0; is_valid && i < items->count; i++) {
        const SavedItem *item = &items->items[i];
        const uint32_t slot = item->kind == RECORD_THING ? thing_at(&world->things, item->index)->pool_slot : NO_ID;
        if (slot < turns.count)
            is_valid = read_whole(value_member(&item->saved, SAVED_POOL_SLOT), SAVED_POOL_SLOT, 0, MAX_THINGS,
                                  &turns.items[slot].wanted_slot, error);
    }
    if (turns.count) qsort(turns.items, turns.count, sizeof(Turn), compare_turns);
    for (uint32_t slot = 0; slot < turns.count; slot++)
        thing_at(&world->things, turns.items[slot].thing)->pool_slot = slot;
    list_free(&turns);
    return is_valid;
}

static uint64_t key_of(RecordKind kind, uint32_t index) { return (uint64_t)kind << 32 | index; }

static bool pass_record(Restorer *restorer, RecordWriter *writer, RecordOf of, const Value *saved, Error *error) {
    writer->out->count = 0;
    put_record(writer, of.kind, of.index);
    if (!saved) return restorer_read(restorer, writer->out->items, writer->out->count, error);
    ByteReader in = reader_of(writer->out->items, writer->out->count);
    take_whole(&in, RECORD_END);
    Bytes patched = {0};
    const bool passed = saved_record_patch(of, take_blob(&in), saved, &patched, error) &&
                        (restorer_read(restorer, patched.items, patched.count, error) || error_locate(error, saved));
    list_free(&patched);
    return passed;
}

static bool pass_records(Restorer *restorer, World *built, const SavedItems *items, Error *error) {
    IdMap by_record = {0};
    for (uint32_t i = 0; i < items->count; i++)
        if (items->items[i].kind != RECORD_CELLS && items->items[i].kind != RECORD_ROOM)
            id_map_put(&by_record, key_of(items->items[i].kind, items->items[i].index), i);
    Bytes record = {0};
    RecordWriter writer = {.world = built, .out = &record, .saving = true};
    bool passed = true;
    for (RecordKind kind = RECORD_WORLD; kind <= RECORD_END; kind++) {
        for (uint32_t index = 0; passed && index < record_count(built, kind); index++) {
            const uint32_t item = id_map_get(&by_record, key_of(kind, index));
            passed = pass_record(restorer, &writer, (RecordOf){.world = built, .kind = kind, .index = index},
                                 item == NO_ID ? NULL : &items->items[item].saved, error);
        }
    }
    list_free(&record);
    id_map_free(&by_record);
    return passed;
}

// Heat waits in zones, which take it from this list as the restorer finishes.
static bool add_waiting_heat(World *world, const SavedItem *item, Error *error) {
    const Value *given = item->kind == RECORD_CELLS ? value_member(&item->saved, "waiting_heat") : NULL;
    if (!given) return true;
    double joules = 0;
    if (!read_quantity(given, "waiting_heat", UNIT_ENERGY, -DBL_MAX, DBL_MAX, &joules, error)) return false;
    const AtmosphereId id = place_atmosphere(&world->grid, grid_make(&world->grid, item->at));
    if (id != NO_ID) list_push(&world->zones.restored_heat, (RestoredHeat){id, joules});
    return true;
}

bool saved_apply(World **world, const SavedItems *items, Error *error) {
    if (!items->count) return true;
    for (uint32_t i = 0; i < items->count; i++)
        if (!apply_in_place(*world, &items->items[i], error)) return false;
    if (!order_pool(*world, items, error)) return false;

    Restorer *restorer = restorer_create(STATE_FORMAT);
    bool is_valid = pass_records(restorer, *world, items, error);
    for (uint32_t i = 0; is_valid && i < items->count; i++)
        is_valid = add_waiting_heat(restorer->world, &items->items[i], error);
    World *restored = restorer_finish(restorer, is_valid ? error : NULL);
    if (!restored) return false;
    world_destroy(*world);
    *world = restored;
    // Whether air passes a door is a part of the geometry, and a member may have changed it.
    for (uint32_t index = 0; index < restored->things.slots; index++)
        if (thing_at(&restored->things, index)->serial) structure_refresh(restored, thing_at(&restored->things, index));
    books_open(restored);
    return is_valid;
}
