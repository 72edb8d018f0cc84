// Zones.of_cell gives each cell one of: the number of its sealed zone; ZONE_EXPOSED and its slot in its group's list;
// NO_ID while it waits for step 2; or BEING_GATHERED while step 2 is finding its zone.
#include "common/world/zones.h"

#include "common/world/turn_order.h"
#include "common/world/waiting_heat.h"
#include "common/world/watchers.h"
#include "common/world/world.h"

#define BEING_GATHERED (ZONE_EXPOSED - 1)

static bool is_sealed(uint32_t zone) { return zone < BEING_GATHERED; }
static bool is_exposed(uint32_t zone) { return zone != NO_ID && zone & ZONE_EXPOSED; }

void zones_invalidate(World *world, AtmosphereId cell) {
    if (world->cells[cell].flags & CELL_STALE) return;
    world->cells[cell].flags |= CELL_STALE;
    list_push(&world->zones.stale, cell);
    Zone *zone = sealed_zone_of(&world->zones, cell);
    if (!zone) return;
    // A restored world would have other zones than this one, so it may keep no state from now on.
    zone_spread_waiting_heat(world, zone);
    zone->is_stale = true;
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

static void tell_alarms(World *world, AtmosphereId cell) {
    const Holder around = holder_of_place(&world->grid, world->cells[cell].place);
    if (holder_kind(around) == HOLDER_ROOM) alarms_room_regathered(world, holder_index(around));
}

void zones_add_exposed(World *world, AtmosphereId cell) {
    tell_alarms(world, cell);
    IdList *group = &world->zones.exposed[world->cells[cell].group];
    assert(group->count < ZONE_EXPOSED - 1);
    world->zones.of_cell[cell] = ZONE_EXPOSED | group->count;
    world->zones.exposed_count++;
    list_push(group, cell);
}

static void wake_watchers_and_ice(World *world, Zone *zone) {
    wake_watchers(&world->things, &zone->watchers);
    sleeper_wake(&world->sleepers, SLEEPERS_WALLS, zone_number(&world->zones, zone));
    sleepers_wake_site(&world->sleepers, site_of_zone(zone_number(&world->zones, zone)));
    for (uint32_t i = 0; i < zone->sleeping_ice.count; i++) ice_wake(world, zone->sleeping_ice.items[i]);
    zone->sleeping_ice.count = 0;
}

// Its number stays in the lists of those awake and warmed until a tick passes it, and may be reused meanwhile.
static void dissolve(World *world, uint32_t number) {
    Zones *zones = &world->zones;
    Zone *zone = &zones->sealed.items[number];
    zone_spread_waiting_heat(world, zone);
    for (uint32_t i = 0; i < zone->count; i++) {
        assert(zones->of_cell[zone->cells[i]] == number);
        zones->of_cell[zone->cells[i]] = NO_ID;
        list_push(&zones->stale, zone->cells[i]);
    }
    wake_watchers_and_ice(world, zone);
    list_free(&zone->watchers);
    list_free(&zone->sleeping_ice);
    free(zone->cells);
    *zone = (Zone){.awake = zone->awake, .is_listed_as_warmed = zone->is_listed_as_warmed};
    list_push(&zones->unused, number);
}

void zones_forget(World *world, AtmosphereId cell) {
    Zones *zones = &world->zones;
    const uint32_t zone = zones->of_cell[cell];
    if (is_sealed(zone)) dissolve(world, zone);
    if (!is_exposed(zone)) return;
    IdList *group = &zones->exposed[world->cells[cell].group];
    assert(group->items[zone & ~ZONE_EXPOSED] == cell);
    group->count--;
    const AtmosphereId last = group->items[group->count];
    group->items[zone & ~ZONE_EXPOSED] = last;
    zones->of_cell[last] = zone;
    zones->of_cell[cell] = NO_ID;
    zones->exposed_count--;
}

void zone_wake(World *world, Zone *zone) {
    zone->is_still = false;
    zone->work_is_known = false;
    if (zone->awake) return;
    zone->awake = true;
    list_push(&world->zones.awake, zone_number(&world->zones, zone));
    wake_watchers_and_ice(world, zone);
}

void zone_mark(World *world, Zone *zone) {
    world->things.draws_are_current = false;
    if (zone_is_marked(zone, &world->changes)) return;
    zone->marked_at_read = world->changes.read_count + 1;
    for (uint32_t i = 0; i < zone->count; i++) place_mark(world, world->cells[zone->cells[i]].place);
}

Zone *sleeping_zone_of(Zones *zones, AtmosphereId id) {
    Zone *zone = sealed_zone_of(zones, id);
    return zone && !zone->awake ? zone : NULL;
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

static bool comes_before(Coord a, Coord b) {
    if (a.x != b.x) return a.x < b.x;
    return a.y != b.y ? a.y < b.y : a.z < b.z;
}

static AtmosphereId find_anchor(const World *world, const IdList *cells) {
    AtmosphereId anchor = NO_ID;
    Coord least = {INT32_MAX, 0, 0};
    for (uint32_t i = 0; i < cells->count; i++) {
        const Coord at = place_coord(&world->grid, world->cells[cells->items[i]].place);
        if (!comes_before(at, least)) continue;
        least = at;
        anchor = cells->items[i];
    }
    return anchor;
}

static uint32_t take_zone_number(Zones *zones) {
    if (!zones->unused.count) {
        assert(zones->sealed.count < BEING_GATHERED);
        list_push(&zones->sealed, (Zone){0});
        return zones->sealed.count - 1;
    }
    zones->unused.count--;
    return zones->unused.items[zones->unused.count];
}

static void seal(World *world, IdList *cells) {
    Zones *zones = &world->zones;
    sort_if_close(zones, cells);
    const uint32_t number = take_zone_number(zones);
    Zone *zone = &zones->sealed.items[number];
    zone->cells = reallocate(NULL, cells->count, sizeof *zone->cells);
    zone->count = cells->count;
    zone->flagged = true;
    zone->anchor = find_anchor(world, cells);
    order_turns(world, cells->items, cells->count, zone->cells);
    for (uint32_t i = 0; i < cells->count; i++) {
        zones->of_cell[cells->items[i]] = number;
        tell_alarms(world, cells->items[i]);
        zone->traits |= world->atmospheres.traits[cells->items[i]];
        zone->spans_rooms |= (world->cells[cells->items[i]].flags & CELL_BOUNDARY) != 0;
    }
    zone_wake(world, zone);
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
    zones->regatherings++;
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
    for (uint32_t i = 0; i < world->zones.restored_heat.count; i++) {
        const RestoredHeat heat = world->zones.restored_heat.items[i];
        Zone *zone = sealed_zone_of(&world->zones, heat.anchor);
        if (zone) zone_add_waiting_heat(world, zone, heat.energy_j);
    }
    list_free(&world->zones.restored_heat);
    list_free(&world->zones.stale);
    list_free(&world->zones.scratch);
}

void zones_free(Zones *zones) {
    for (uint32_t i = 0; i < zones->sealed.count; i++) {
        free(zones->sealed.items[i].cells);
        list_free(&zones->sealed.items[i].watchers);
        list_free(&zones->sealed.items[i].sleeping_ice);
    }
    for (int group = 0; group < GROUP_COUNT; group++) list_free(&zones->exposed[group]);
    list_free(&zones->sealed);
    list_free(&zones->unused);
    list_free(&zones->awake);
    list_free(&zones->warmed);
    list_free(&zones->sunlit);
    list_free(&zones->restored_heat);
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
    Zone *zone = sealed_zone_of(&world->zones, cell);
    world->things.draws_are_current = false;
    if (!zone || !zone_is_marked(zone, &world->changes)) place_mark(world, world->cells[cell].place);
    if (!zone) return;
    zone->traits |= world->atmospheres.traits[cell];
    zone_wake(world, zone);
}

void cell_touch(World *world, AtmosphereId cell) {
    // Within a tick the flag would be cleared again before it could matter to an indoor cell.
    if (world->ticking && world->cells[cell].flags & CELL_INDOORS) return;
    world->cells[cell].flags |= CELL_TOUCHED;
    if (is_sealed(world->zones.of_cell[cell])) world->zones.sealed.items[world->zones.of_cell[cell]].flagged = true;
    cell_changed(world, cell);
}
