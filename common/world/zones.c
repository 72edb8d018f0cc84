#include "common/world/zones.h"

#include "common/world/turn_order.h"
#include "common/world/watchers.h"
#include "common/world/world.h"

#define BEING_GATHERED (ZONE_EXPOSED - 1)

static bool is_sealed(uint32_t zone) { return zone < BEING_GATHERED; }
static bool is_exposed(uint32_t zone) { return zone != NO_ID && zone & ZONE_EXPOSED; }

void zones_invalidate(World *world, AtmosphereId cell) {
    if (world->cells[cell].flags & CELL_STALE) return;
    world->cells[cell].flags |= CELL_STALE;
    list_push(&world->zones.stale, cell);
}

void zones_invalidate_place(World *world, Place place) {
    const AtmosphereId cell = place_atmosphere(&world->grid, place);
    if (cell != NO_ID) zones_invalidate(world, cell);
}

void zones_invalidate_around(World *world, Place place) {
    zones_invalidate_place(world, place);
    for (Face face = 0; face < (Face)FACE_COUNT; face++)
        zones_invalidate_place(world, place_step(&world->grid, place, face));
}

void zones_add_exposed(World *world, AtmosphereId cell) {
    IdList *group = &world->zones.exposed[world->cells[cell].group];
    world->zones.of_cell[cell] = ZONE_EXPOSED | group->count;
    world->zones.exposed_count++;
    list_push(group, cell);
}

// Its number stays in the list of those awake until the next mixing phase passes it, and may be reused meanwhile.
static void dissolve(World *world, uint32_t number) {
    Zones *zones = &world->zones;
    Zone *zone = &zones->sealed.items[number];
    for (uint32_t i = 0; i < zone->count; i++) {
        zones->of_cell[zone->cells[i]] = NO_ID;
        list_push(&zones->stale, zone->cells[i]);
    }
    wake_watchers(&world->things, &zone->watchers);
    list_free(&zone->watchers);
    free(zone->cells);
    *zone = (Zone){.awake = zone->awake};
    list_push(&zones->unused, number);
}

void zones_forget(World *world, AtmosphereId cell) {
    Zones *zones = &world->zones;
    const uint32_t zone = zones->of_cell[cell];
    if (is_sealed(zone)) dissolve(world, zone);
    if (!is_exposed(zone)) return;
    IdList *group = &zones->exposed[world->cells[cell].group];
    const AtmosphereId last = group->items[--group->count];
    group->items[zone & ~ZONE_EXPOSED] = last;
    zones->of_cell[last] = zone;
    zones->of_cell[cell] = NO_ID;
    zones->exposed_count--;
}

static void wake(World *world, uint32_t number) {
    Zone *zone = &world->zones.sealed.items[number];
    if (zone->awake) return;
    zone->awake = true;
    list_push(&world->zones.awake, number);
    wake_watchers(&world->things, &zone->watchers);
}

Zone *sleeping_zone_of(Zones *zones, AtmosphereId id) {
    const uint32_t zone = zones->of_cell[id];
    return is_sealed(zone) && !zones->sealed.items[zone].awake ? &zones->sealed.items[zone] : NULL;
}

// A room's cells usually lie together in memory. Taking them in that order lets the processor fetch ahead.
static void sort_if_close(const Zones *zones, IdList *cells) {
    AtmosphereId least = NO_ID, most = 0;
    for (uint32_t i = 0; i < cells->count; i++) {
        least = cells->items[i] < least ? cells->items[i] : least;
        most = cells->items[i] > most ? cells->items[i] : most;
    }
    if ((most - least) / 8 > cells->count) return;
    for (uint32_t id = least, count = 0; id <= most; id++)
        if (zones->of_cell[id] == BEING_GATHERED) cells->items[count++] = id;
}

static void seal(World *world, IdList *cells) {
    Zones *zones = &world->zones;
    sort_if_close(zones, cells);
    const uint32_t number = zones->unused.count ? zones->unused.items[--zones->unused.count] : zones->sealed.count;
    if (number == zones->sealed.count) list_push(&zones->sealed, (Zone){0});
    Zone *zone = &zones->sealed.items[number];
    zone->cells = reallocate(NULL, cells->count, sizeof *zone->cells);
    zone->count = cells->count;
    zone->flagged = true;
    order_turns(world, cells->items, cells->count, zone->cells);
    for (uint32_t i = 0; i < cells->count; i++) {
        zones->of_cell[cells->items[i]] = number;
        zone->traits |= world->atmospheres.traits[cells->items[i]];
    }
    wake(world, number);
}

// Gathers the indoor cells that are joined to `first`, and gives them a zone.
static void gather(World *world, AtmosphereId first) {
    Zones *zones = &world->zones;
    IdList *found = &zones->scratch;
    bool exposed = false;
    found->count = 0;
    list_push(found, first);
    zones->of_cell[first] = BEING_GATHERED;
    for (uint32_t next = 0; next < found->count; next++) {
        const Cell *cell = &world->cells[found->items[next]];
        exposed |= (cell->flags & CELL_FRONTIER) != 0;
        for (unsigned i = 0; i < cell->neighbour_count; i++) {
            const AtmosphereId neighbour = atmosphere_of_line(cell->neighbours[i]);
            const uint32_t zone = zones->of_cell[neighbour];
            if (zone == BEING_GATHERED) continue;
            if (!(world->cells[neighbour].flags & CELL_INDOORS)) {
                exposed = true;
                continue;
            }
            if (zone != NO_ID) zones_forget(world, neighbour);
            zones->of_cell[neighbour] = BEING_GATHERED;
            list_push(found, neighbour);
        }
    }
    if (!exposed) seal(world, found);
    for (uint32_t i = 0; exposed && i < found->count; i++) zones_add_exposed(world, found->items[i]);
}

void zones_update(World *world) {
    Zones *zones = &world->zones;
    if (!zones->stale.count) return;
    // The list grows as zones dissolve, and may name cells that have since been destroyed.
    for (uint32_t i = 0, count = zones->stale.count; i < count; i++) {
        const AtmosphereId cell = zones->stale.items[i];
        if (world->cells[cell].place == NO_ID || !(world->cells[cell].flags & CELL_STALE)) continue;
        zones_forget(world, cell);
        cell_link(world, cell);
    }
    for (uint32_t i = 0; i < zones->stale.count; i++) {
        const AtmosphereId cell = zones->stale.items[i];
        if (zones->of_cell[cell] != NO_ID || world->cells[cell].place == NO_ID) continue;
        if (world->cells[cell].flags & CELL_INDOORS)
            gather(world, cell);
        else
            zones_add_exposed(world, cell);
    }
    zones->stale.count = 0;
}

void zones_rebuild(World *world) {
    for (AtmosphereId id = 0; id < world->atmospheres.count; id++)
        if (world->cells[id].place != NO_ID) zones_invalidate(world, id);
    zones_update(world);
    list_free(&world->zones.stale);
    list_free(&world->zones.scratch);
}

void zones_free(Zones *zones) {
    for (uint32_t i = 0; i < zones->sealed.count; i++) {
        free(zones->sealed.items[i].cells);
        list_free(&zones->sealed.items[i].watchers);
    }
    for (int group = 0; group < GROUP_COUNT; group++) list_free(&zones->exposed[group]);
    list_free(&zones->sealed);
    list_free(&zones->unused);
    list_free(&zones->awake);
    list_free(&zones->stale);
    list_free(&zones->scratch);
    free(zones->of_cell);
}

void place_mark(World *world, Place place) {
    const Block *block = place_block(&world->grid, place);
    world->things.draws_are_current = false;
    mark_changed(&world->changes, CHANGED_GAS, place / BLOCK_CELLS);
    if (block->in_room & place_bit(place)) mark_changed(&world->changes, CHANGED_ROOM, block->rooms[place_slot(place)]);
}

void cell_changed(World *world, AtmosphereId cell) {
    const uint32_t zone = world->zones.of_cell[cell];
    world->things.draws_are_current = false;
    if (!is_sealed(zone) || !zone_is_marked(&world->zones.sealed.items[zone], &world->changes))
        place_mark(world, world->cells[cell].place);
    if (!is_sealed(zone)) return;
    world->zones.sealed.items[zone].traits |= world->atmospheres.traits[cell];
    wake(world, zone);
}

void cell_touch(World *world, AtmosphereId cell) {
    // Within a tick the flag would be cleared again before it could matter to an indoor cell.
    if (world->ticking && world->cells[cell].flags & CELL_INDOORS) return;
    world->cells[cell].flags |= CELL_TOUCHED;
    if (is_sealed(world->zones.of_cell[cell])) world->zones.sealed.items[world->zones.of_cell[cell]].flagged = true;
    cell_changed(world, cell);
}
