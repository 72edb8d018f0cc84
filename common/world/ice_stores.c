#include "common/world/ice_stores.h"

#include "common/world/world.h"

IceStore *ice_store_at(const World *world, Place place) {
    if (!(place_block(&world->grid, place)->icy & place_bit(place))) return NULL;
    const uint32_t index = id_map_get(&world->ice.by_place, place);
    assert(index < world->ice.list.count && world->ice.list.items[index].place == place);
    return &world->ice.list.items[index];
}

double ice_moles_at(const World *world, Place place) {
    const IceStore *store = place == NO_ID ? NULL : ice_store_at(world, place);
    double moles = 0;
    FOR_EACH_BIT (species, store ? store->species : 0) moles += store->moles[species];
    return moles;
}

void ice_add(World *world, Place place, Species species, double moles) {
    assert(moles > 0);
    IceStores *stores = &world->ice;
    if (!ice_store_at(world, place)) {
        id_map_put(&stores->by_place, place, stores->list.count);
        list_push(&stores->list, (IceStore){.place = place});
        place_block(&world->grid, place)->icy |= place_bit(place);
    }
    IceStore *store = ice_store_at(world, place);
    store->moles[species] += moles;
    store->species |= 1U << species;
    ice_wake(world, place);
    place_mark(world, place);
}

void ice_store_remove(World *world, IceStore *store) {
    IceStores *stores = &world->ice;
    const Place place = store->place;
    stores->list.count--;
    *store = stores->list.items[stores->list.count];
    id_map_put(&stores->by_place, store->place, (uint32_t)(store - stores->list.items));
    id_map_remove(&stores->by_place, place);
    place_block(&world->grid, place)->icy &= ~place_bit(place);
    place_mark(world, place);
}

void ice_wake(World *world, Place place) {
    IceStore *store = ice_store_at(world, place);
    if (!store || store->is_awake) return;
    store->is_awake = true;
    list_push(&world->ice.awake, place);
}

void ice_stores_free(IceStores *stores) {
    list_free(&stores->list);
    list_free(&stores->awake);
    id_map_free(&stores->by_place);
}
