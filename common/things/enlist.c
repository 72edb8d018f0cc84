#include "common/things/enlist.h"

#include "common/things/reference_ids.h"
#include "common/world/names.h"

#include <string.h>

// Lists keep an order that does not depend on where things are stored, so a reloaded world walks them alike.
typedef enum { BY_REFERENCE_ID, BY_SERIAL } Order;

typedef struct {
    IdList *list;
    Order order;
} Listing;

enum { MAX_LISTINGS = 5 };

static int64_t rank_of(const Things *things, uint32_t index, Order order) {
    return order == BY_SERIAL ? thing_at(things, index)->serial : thing_at(things, index)->reference_id;
}

static unsigned listings_of(World *world, const Thing *thing, Listing listings[MAX_LISTINGS]) {
    const ThingType *type = thing->type;
    Things *things = &world->things;
    unsigned count = 0;
    if (thing->cable != NO_ID)
        listings[count++] = (Listing){&world->cables.items[thing->cable].devices, BY_REFERENCE_ID};
    if (thing->rocket != NO_ID) listings[count++] = (Listing){&world->rockets.items[thing->rocket].riders, BY_SERIAL};
    if (type->run_chip || type->after_chips) listings[count++] = (Listing){&things->with_chips_step, BY_REFERENCE_ID};
    if (thing->atmosphere != NO_ID) listings[count++] = (Listing){&things->with_atmosphere, BY_SERIAL};
    if (type->update_draw) listings[count++] = (Listing){&things->with_changing_draw, BY_SERIAL};
    return count;
}

static uint32_t position_in(const Things *things, Listing listing, const Thing *thing) {
    const int64_t rank = rank_of(things, thing->index, listing.order);
    uint32_t low = 0, high = listing.list->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (rank_of(things, listing.list->items[middle], listing.order) < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void thing_enlist(World *world, Thing *thing) {
    Things *things = &world->things;
    if (thing->name) name_add(world, NAMED_THING, thing->index);
    if (thing->reference_id) id_map_put(&things->by_reference_id, (uint64_t)thing->reference_id, thing->index);
    if (thing->mount != NO_ID) id_map_put(&things->by_mount, thing->mount, thing->index);
    if (thing->atmosphere != NO_ID) {
        world->cells[thing->atmosphere].owner = thing->index;
        thing_atmosphere_changed(world, thing);
    }
    Listing listings[MAX_LISTINGS];
    for (unsigned i = 0, count = listings_of(world, thing, listings); i < count; i++) {
        IdList *list = listings[i].list;
        const uint32_t at = world->loading ? list->count : position_in(things, listings[i], thing);
        list_push(list, 0);
        memmove(list->items + at + 1, list->items + at, (list->count - 1 - at) * sizeof *list->items);
        list->items[at] = thing->index;
    }
    if (thing->cable != NO_ID) world->cables.items[thing->cable].wiring++;
    thing_changed(world, thing);
}

void thing_delist(World *world, Thing *thing) {
    Things *things = &world->things;
    if (thing->name) name_remove(world, thing->name);
    id_map_remove(&things->by_reference_id, (uint64_t)thing->reference_id);
    reference_id_retire(things, thing->reference_id);
    id_map_remove(&things->by_mount, thing->mount);
    Listing listings[MAX_LISTINGS];
    for (unsigned i = 0, count = listings_of(world, thing, listings); i < count; i++) {
        IdList *list = listings[i].list;
        const uint32_t at = position_in(things, listings[i], thing);
        assert(at < list->count && list->items[at] == thing->index);
        list->count--;
        memmove(list->items + at, list->items + at + 1, (list->count - at) * sizeof *list->items);
    }
    if (thing->cable != NO_ID) world->cables.items[thing->cable].wiring++;
    thing_changed(world, thing);
}

// Put off until every thing is loaded, so that an id given later in the file is not handed out first.
void things_number(World *world) {
    for (uint32_t slot = 0; slot < world->pool.members.count; slot++) {
        Thing *thing = thing_at(&world->things, pool_item_index(world->pool.members.items[slot]));
        if (thing->reference_id) continue;
        thing->reference_id = reference_id_next(&world->things);
        id_map_put(&world->things.by_reference_id, (uint64_t)thing->reference_id, thing->index);
    }
}

typedef struct {
    const Things *things;
    Order order;
} Sorting;

static int compare_ranks(const void *a, const void *b, void *context) {
    const Sorting *sorting = context;
    const int64_t first = rank_of(sorting->things, *(const uint32_t *)a, sorting->order);
    const int64_t second = rank_of(sorting->things, *(const uint32_t *)b, sorting->order);
    return (first > second) - (first < second);
}

static void sort(const Things *things, IdList *list, Order order) {
    Sorting sorting = {things, order};
    for (uint32_t i = 1; i < list->count; i++) {
        if (compare_ranks(&list->items[i - 1], &list->items[i], &sorting) <= 0) continue;
        qsort_r(list->items, list->count, sizeof *list->items, compare_ranks, &sorting);
        return;
    }
}

void things_sort(World *world) {
    Things *things = &world->things;
    for (uint32_t i = 0; i < world->cables.count; i++) sort(things, &world->cables.items[i].devices, BY_REFERENCE_ID);
    for (uint32_t i = 0; i < world->rockets.count; i++) sort(things, &world->rockets.items[i].riders, BY_SERIAL);
    sort(things, &things->with_chips_step, BY_REFERENCE_ID);
    sort(things, &things->with_atmosphere, BY_SERIAL);
    sort(things, &things->with_changing_draw, BY_SERIAL);
}
