// Zones.of_cell gives each cell one of: the number of its sealed zone; ZONE_EXPOSED and its slot in its group's list;
// NO_ID while it waits for step 2; or ZONE_REACHED while a search of step 2 has it.
#include "common/world/zones.h"

#include "common/world/waiting_heat.h"
#include "common/world/watchers.h"
#include "common/world/world.h"

static bool is_sealed(uint32_t zone) { return zone < ZONE_REACHED_FROM_OTHER_END; }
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

void zones_tell_alarms(World *world, AtmosphereId cell) {
    const Holder around = holder_of_place(&world->grid, world->cells[cell].place);
    if (holder_kind(around) == HOLDER_ROOM) alarms_room_regathered(world, holder_index(around));
}

void zones_add_exposed(World *world, AtmosphereId cell) {
    zones_tell_alarms(world, cell);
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

static void zone_free(Zone *zone) {
    free(zone->cells);
    free(zone->plane_starts);
    list_free(&zone->landmarks);
    list_free(&zone->watchers);
    list_free(&zone->sleeping_ice);
}

// Its number stays in the lists of those awake and warmed until a tick passes it, and may be reused meanwhile.
void zone_dissolve(World *world, uint32_t number) {
    Zones *zones = &world->zones;
    Zone *zone = &zones->sealed.items[number];
    zone_spread_waiting_heat(world, zone);
    for (uint32_t i = 0; i < zone->count; i++) {
        assert(zones->of_cell[zone->cells[i]] == number);
        zones->of_cell[zone->cells[i]] = NO_ID;
        list_push(&zones->stale, zone->cells[i]);
    }
    wake_watchers_and_ice(world, zone);
    zone_free(zone);
    *zone = (Zone){.awake = zone->awake, .is_listed_as_warmed = zone->is_listed_as_warmed};
    list_push(&zones->unused, number);
}

void zones_forget(World *world, AtmosphereId cell) {
    Zones *zones = &world->zones;
    const uint32_t zone = zones->of_cell[cell];
    if (is_sealed(zone)) zone_dissolve(world, zone);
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

// A cell needs none if it is open to a lower one of its own block and room, which then has one or needs none.
static bool is_landmark(const Cell *cell) {
    const unsigned slot = place_slot(cell->place);
    const unsigned inward = (slot & 3 ? 1U << FACE_MINUS_X : 0) | (slot >> 2 & 3 ? 1U << FACE_MINUS_Y : 0) |
                            (slot >> 4 ? 1U << FACE_MINUS_Z : 0);
    return !(cell->open_faces & inward) || cell->flags & CELL_BOUNDARY;
}

void zone_add_landmarks(const World *world, Zone *zone, const AtmosphereId *cells, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const Cell *cell = &world->cells[cells[i]];
        if (is_landmark(cell)) list_push(&zone->landmarks, cell->place);
    }
}

void zone_mark(World *world, Zone *zone) {
    world->things.draws_are_current = false;
    if (zone_is_marked(zone, &world->changes)) return;
    zone->marked_at_read = world->changes.read_count + 1;
    if (!zone->landmarks.count) zone_add_landmarks(world, zone, zone->cells, zone->count);
    for (uint32_t i = 0; i < zone->landmarks.count; i++) place_mark(world, zone->landmarks.items[i]);
}

Zone *sleeping_zone_of(Zones *zones, AtmosphereId id) {
    Zone *zone = sealed_zone_of(zones, id);
    return zone && !zone->awake ? zone : NULL;
}

void zones_free(Zones *zones) {
    for (uint32_t i = 0; i < zones->sealed.count; i++) zone_free(&zones->sealed.items[i]);
    for (int group = 0; group < GROUP_COUNT; group++) list_free(&zones->exposed[group]);
    list_free(&zones->sealed);
    list_free(&zones->unused);
    list_free(&zones->awake);
    list_free(&zones->warmed);
    list_free(&zones->sunlit);
    list_free(&zones->restored_heat);
    list_free(&zones->stale);
    list_free(&zones->scratch);
    list_free(&zones->cuts);
    list_free(&zones->job_starts);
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
