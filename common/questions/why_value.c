#include "common/questions/why_value.h"

#include "common/values/value_tree.h"

static void put_amounts(Collection *map, const Gas *gas, double heat_j) {
    collection_put_number(map, "joules", gas->energy_j);
    collection_put_number(map, "heat", heat_j);
    Collection species = map_in(map->arena);
    FOR_EACH_BIT (one, gas_species(gas)) collection_put_number(&species, species_table[one].name, gas->moles[one]);
    collection_put(map, "species", species.value);
}

static void put_rates(Collection *map, double kpa_per_s, double k_per_s) {
    collection_put_number(map, "pressure_rate", kpa_per_s);
    collection_put_number(map, "temperature_rate", k_per_s);
}

static Value route_value(const Route *route, Arena *arena) {
    Collection via = list_in(arena), map = map_in(arena);
    for (uint32_t i = 0; i < route->via_count; i++) collection_add(&via, value_of_text(route->via[i]));
    collection_put(&map, "via", via.value);
    collection_put_text(&map, "to", route->to);
    collection_put_number(&map, "moles", route->moles);
    put_amounts(&map, &route->gas, route->heat_j);
    return map.value;
}

static Value fast_change_value(const FastChange *change, Arena *arena) {
    Collection map = map_in(arena);
    collection_put_text(&map, "target", change->target);
    collection_put_text(&map, "kind", change->kind);
    collection_put_text(&map, "of", change->of);
    put_rates(&map, change->kpa_per_s, change->k_per_s);
    collection_put_text(&map, "text", change->text);
    return map.value;
}

Value why_value(const Why *why, Arena *arena) {
    Collection map = map_in(arena), routes = list_in(arena), fastest = list_in(arena);
    for (uint32_t i = 0; i < why->route_count; i++) collection_add(&routes, route_value(&why->routes[i], arena));
    for (uint32_t i = 0; i < why->fastest_count; i++)
        collection_add(&fastest, fast_change_value(&why->fastest[i], arena));
    collection_put_text(&map, "room", why->target);
    collection_put_number(&map, "change", why->change);
    collection_put(&map, "routes", routes.value);
    collection_put_text(&map, "text", why->text);
    collection_put_text(&map, "target", why->target);
    collection_put_text(&map, "kind", why->kind);
    collection_put_text(&map, "of", why->of);
    collection_put_text(&map, "cause", why->cause);
    collection_put(&map, "stale", value_of_boolean(why->is_stale));
    put_amounts(&map, &why->gas, why->heat_j);
    put_rates(&map, why->kpa_per_s, why->k_per_s);
    collection_put_text(&map, "opening", why->opening);
    collection_put_text(&map, "state", why->state);
    collection_put_text(&map, "network", why->network);
    collection_put_text(&map, "port", why->port);
    if (why->fastest) collection_put(&map, "fastest", fastest.value);
    return map.value;
}
