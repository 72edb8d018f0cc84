#include "common/world/sleepers.h"

#include "common/world/world.h"

// More than can be in use: a piece touches 8 cells, each with 2 sites, for 2 rules.
enum { WATCHES_PER_THING = 64, WATCHES_PER_CELL = 8, SPARE_WATCHES = 4096 };

static uint64_t pair_key(WatchedSite site, Sleeper sleeper) {
    return scramble(site) ^ ((uint64_t)sleeper.number * SLEEPER_SET_COUNT + sleeper.set);
}

static void watch_site(Sleepers *sleepers, Sleeper sleeper, WatchedSite site) {
    if (id_map_get(&sleepers->watching, pair_key(site, sleeper)) != NO_ID) return;
    id_map_put(&sleepers->watching, pair_key(site, sleeper), 0);
    if (!sleepers->unused_watches.count) {
        list_push(&sleepers->unused_watches, sleepers->watches.count);
        list_push(&sleepers->watches, (SiteWatch){0});
    }
    sleepers->unused_watches.count--;
    const uint32_t id = sleepers->unused_watches.items[sleepers->unused_watches.count];
    sleepers->watches.items[id] = (SiteWatch){sleeper, id_map_get(&sleepers->first_watch, site)};
    id_map_put(&sleepers->first_watch, site, id);
}

void sleepers_wake_site(Sleepers *sleepers, WatchedSite site) {
    const uint32_t first = sleepers->first_watch.count ? id_map_get(&sleepers->first_watch, site) : NO_ID;
    if (first == NO_ID) return;
    id_map_remove(&sleepers->first_watch, site);
    for (uint32_t id = first; id != NO_ID; id = sleepers->watches.items[id].next) {
        const Sleeper sleeper = sleepers->watches.items[id].sleeper;
        sleeper_wake(sleepers, sleeper.set, sleeper.number);
        id_map_remove(&sleepers->watching, pair_key(site, sleeper));
        list_push(&sleepers->unused_watches, id);
    }
}

void sleepers_wake_set(Sleepers *sleepers, SleeperSet set) { sleepers->asleep[set].count = 0; }

bool place_can_be_watched(const World *world, Place place) {
    if (place == NO_ID) return true;
    if (crew_module_at(world, place)) return false;
    const AtmosphereId cell = place_atmosphere(&world->grid, place);
    if (cell == NO_ID) return true;
    const Zone *zone = sealed_zone_of(&world->zones, cell);
    return zone && !zone->awake;
}

void sleeper_watch_cell(World *world, Sleeper sleeper, Place place, Coord at) {
    assert(place_can_be_watched(world, place));
    const AtmosphereId cell = place_atmosphere(&world->grid, place);
    watch_site(&world->sleepers, sleeper, cell == NO_ID ? block_key(at) : site_of_zone(world->zones.of_cell[cell]));
    // Even indoors, the planet's temperature sets what a thing radiates.
    const bool radiates = sleeper.set == SLEEPERS_NETWORK_HEAT || sleeper.set == SLEEPERS_VESSEL_HEAT;
    if (sky_moves(&world->sky) && (cell == NO_ID || radiates)) watch_site(&world->sleepers, sleeper, SITE_PLANET);
}

void sleeper_sleep(Sleepers *sleepers, Sleeper sleeper) {
    if (sleepers->are_disabled) return;
    while (sleepers->asleep[sleeper.set].count <= sleeper.number / 64) list_push(&sleepers->asleep[sleeper.set], 0);
    sleepers->asleep[sleeper.set].items[sleeper.number / 64] |= 1ULL << sleeper.number % 64;
}

void sleeper_sleep_beside(World *world, Sleeper sleeper, Place place) {
    if (!place_can_be_watched(world, place)) return;
    sleeper_watch_cell(world, sleeper, place, place_coord(&world->grid, place));
    sleeper_sleep(&world->sleepers, sleeper);
}

void sleepers_prune(World *world) {
    const uint64_t most = SPARE_WATCHES + (uint64_t)WATCHES_PER_THING * world->things.count +
                          (uint64_t)WATCHES_PER_CELL * world->cell_count;
    if (world->sleepers.watching.count > most) sleepers_clear(&world->sleepers);
}

void sleepers_clear(Sleepers *sleepers) {
    for (int set = 0; set < SLEEPER_SET_COUNT; set++) list_free(&sleepers->asleep[set]);
    list_free(&sleepers->watches);
    list_free(&sleepers->unused_watches);
    id_map_free(&sleepers->first_watch);
    id_map_free(&sleepers->watching);
    *sleepers = (Sleepers){.are_disabled = sleepers->are_disabled};
}
