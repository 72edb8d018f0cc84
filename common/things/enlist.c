#include "common/things/enlist.h"

#include "common/things/reference_ids.h"
#include "common/world/names.h"

#include <string.h>

// Lists keep an order that does not depend on where things are stored, so a reloaded world walks them alike.
typedef enum { BY_REFERENCE_ID, BY_SERIAL } Order;

typedef struct {
    ThingList *list;
    Order order;
} Listing;

enum { MAX_LISTINGS = 16 };

static int64_t rank_of(const Things *things, uint32_t index, Order order) {
    return order == BY_SERIAL ? thing_at(things, index)->serial : thing_at(things, index)->reference_id;
}

static unsigned cable_listings_of(World *world, const Thing *thing, Listing *listings) {
    CableNetwork *cables = world->cables.items;
    const ThingType *type = thing->type;
    const uint32_t power = thing_power_cable(thing);
    const uint32_t fed = type->traits & TRAIT(GENERATOR) ? power : thing->power_output;
    unsigned count = 0;
    for (int port = 0; port < MAX_DATA_PORTS && thing_data_cable(thing, port) != NO_ID; port++)
        listings[count++] = (Listing){&cables[thing_data_cable(thing, port)].devices, BY_REFERENCE_ID};
    if (power != NO_ID)
        listings[count++] =
            (Listing){type->bridge ? &cables[power].bridges : &cables[power].consumers, BY_REFERENCE_ID};
    if (fed != NO_ID) listings[count++] = (Listing){&cables[fed].feeders, BY_REFERENCE_ID};
    return count;
}

static unsigned listings_of(World *world, const Thing *thing, Listing listings[MAX_LISTINGS]) {
    const ThingType *type = thing->type;
    Things *things = &world->things;
    unsigned count = cable_listings_of(world, thing, listings);
    if (thing->pipes[PORT_OWN] != NO_ID && (type_is_piece(type) || type->mounts_on_pipe))
        listings[count++] = (Listing){&world->pipes.items[thing->pipes[PORT_OWN]].fixtures, BY_SERIAL};
    if (type->before_mixing) listings[count++] = (Listing){&things->with_early_step, BY_SERIAL};
    if (type->act) listings[count++] = (Listing){&things->with_logic_step, BY_SERIAL};
    if (thing->rocket != NO_ID) listings[count++] = (Listing){&world->rockets.items[thing->rocket].riders, BY_SERIAL};
    if (type->run_chip || type->after_chips) listings[count++] = (Listing){&things->with_chips_step, BY_REFERENCE_ID};
    if (thing->atmosphere != NO_ID) listings[count++] = (Listing){&things->with_atmosphere, BY_SERIAL};
    if (type->update_draw) listings[count++] = (Listing){&things->with_changing_draw, BY_SERIAL};
    return count;
}

// Drops the entries of removed things, and that of `leaving`, which may be NULL.
static void compact(const Things *things, ThingList *list, const Thing *leaving) {
    uint32_t kept = 0;
    FOR_EACH_LISTED (thing, things, list)
        if (thing != leaving) list->refs.items[kept++] = thing_ref(thing);
    list->refs.count = kept;
    list->removed = 0;
}

// Nearly always the end. Anywhere else, the list is compacted first, as a removed thing has no rank.
static uint32_t position_for(const Things *things, Listing listing, const Thing *thing) {
    ThingList *list = listing.list;
    const int64_t rank = rank_of(things, thing->index, listing.order);
    while (list->removed && !thing_of(things, list->refs.items[list->refs.count - 1])) {
        list->refs.count--;
        list->removed--;
    }
    if (!list->refs.count || rank_of(things, list->refs.items[list->refs.count - 1].index, listing.order) < rank)
        return list->refs.count;
    if (list->removed) compact(things, list, NULL);
    uint32_t low = 0, high = list->refs.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (rank_of(things, list->refs.items[middle].index, listing.order) < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert(const World *world, Listing listing, const Thing *thing) {
    ThingList *list = listing.list;
    const uint32_t at = world->loading ? list->refs.count : position_for(&world->things, listing, thing);
    list_push(&list->refs, (ThingRef){0});
    memmove(list->refs.items + at + 1, list->refs.items + at, (list->refs.count - 1 - at) * sizeof(ThingRef));
    list->refs.items[at] = thing_ref(thing);
}

static void wiring_changed(World *world, const Thing *thing) {
    for (int port = 0; port < MAX_DATA_PORTS && thing_data_cable(thing, port) != NO_ID; port++)
        world->cables.items[thing_data_cable(thing, port)].wiring++;
    if (thing->type->bridge) world->power.bridges_changed = true;
}

// `change` is 1 as the thing comes, and -1 as it goes.
static void tell_network(World *world, const Thing *thing, int change) {
    network_pieces_changed(world, thing);
    if (type_is_piece(thing->type) && thing_is_burst(thing) && thing->pipes[PORT_OWN] != NO_ID)
        world->pipes.items[thing->pipes[PORT_OWN]].burst_count += (uint32_t)change;
}

static void note_pressure_limit(World *world, const Thing *thing) {
    const double limit_kpa = thing->fitting.max_pressure_kpa;
    if (thing->type->stands != STANDS_ON_FACE || limit_kpa == 0 || limit_kpa >= world->least_wall_limit_kpa) return;
    world->least_wall_limit_kpa = limit_kpa;
    if (!world->loading) world_wake_all(world);
}

static void tell_alarms(World *world, const Thing *thing) {
    if (thing->type->traits & ROOM_ROLE_TRAITS) world->alarms.roles_are_current = false;
}

void thing_enlist(World *world, Thing *thing) {
    Things *things = &world->things;
    tell_network(world, thing, 1);
    tell_alarms(world, thing);
    note_pressure_limit(world, thing);
    if (thing->name) name_add(world, NAMED_THING, thing->index);
    if (thing->reference_id) id_map_put(&things->by_reference_id, (uint64_t)thing->reference_id, thing->index);
    if (thing->mount != NO_ID) id_map_put(&things->by_mount, thing->mount, thing->index);
    if (thing->atmosphere != NO_ID) {
        world->cells[thing->atmosphere].owner = thing->index;
        thing_atmosphere_changed(world, thing);
    }
    Listing listings[MAX_LISTINGS];
    for (unsigned i = 0, count = listings_of(world, thing, listings); i < count; i++) insert(world, listings[i], thing);
    wiring_changed(world, thing);
    thing_changed(world, thing);
}

void thing_delist(World *world, Thing *thing) {
    Things *things = &world->things;
    tell_network(world, thing, -1);
    tell_alarms(world, thing);
    if (thing->name) name_remove(world, thing->name);
    id_map_remove(&things->by_reference_id, (uint64_t)thing->reference_id);
    reference_id_retire(things, thing->reference_id);
    id_map_remove(&things->by_mount, thing->mount);
    Listing listings[MAX_LISTINGS];
    for (unsigned i = 0, count = listings_of(world, thing, listings); i < count; i++) {
        ThingList *list = listings[i].list;
        list->removed++;
        // Within a tick, the list may be being walked.
        if (!world->ticking && list->removed > list->refs.count / 2) compact(things, list, thing);
    }
    wiring_changed(world, thing);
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
    const int64_t first = rank_of(sorting->things, ((const ThingRef *)a)->index, sorting->order);
    const int64_t second = rank_of(sorting->things, ((const ThingRef *)b)->index, sorting->order);
    return (first > second) - (first < second);
}

static void sort(const Things *things, ThingList *list, Order order) {
    assert(!list->removed);
    Sorting sorting = {things, order};
    ThingRef *refs = list->refs.items;
    for (uint32_t i = 1; i < list->refs.count; i++) {
        if (compare_ranks(&refs[i - 1], &refs[i], &sorting) <= 0) continue;
        qsort_r(refs, list->refs.count, sizeof *refs, compare_ranks, &sorting);
        return;
    }
}

void things_sort(World *world) {
    Things *things = &world->things;
    for (uint32_t i = 0; i < world->cables.count; i++) {
        CableNetwork *cable = &world->cables.items[i];
        sort(things, &cable->consumers, BY_REFERENCE_ID);
        sort(things, &cable->feeders, BY_REFERENCE_ID);
        sort(things, &cable->bridges, BY_REFERENCE_ID);
        sort(things, &cable->devices, BY_REFERENCE_ID);
    }
    sort(things, &things->with_early_step, BY_SERIAL);
    sort(things, &things->with_logic_step, BY_SERIAL);
    for (uint32_t i = 0; i < world->rockets.count; i++) sort(things, &world->rockets.items[i].riders, BY_SERIAL);
    for (uint32_t i = 0; i < world->pipes.count; i++) sort(things, &world->pipes.items[i].fixtures, BY_SERIAL);
    sort(things, &things->with_chips_step, BY_REFERENCE_ID);
    sort(things, &things->with_atmosphere, BY_SERIAL);
    sort(things, &things->with_changing_draw, BY_SERIAL);
}
