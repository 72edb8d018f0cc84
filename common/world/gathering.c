// A small zone with a stale cell is dissolved, and its cells are gathered into new zones by a flood fill.
//
// A large zone is patched instead, so that a door beside a hall costs no more than the room behind it. A fill that
// meets it stops there, and what the fill found joins it. Where one of its links was cut, zone_cuts.h finds what has
// come away. Whenever patching would be no quicker, it is dissolved after all. The zones are the same either way.
#include "common/world/gathering.h"

#include "common/world/turn_order.h"
#include "common/world/waiting_heat.h"
#include "common/world/zone_cuts.h"

#include <string.h>

// Past these, gathering a whole zone is about as quick as exploring its cuts.
enum { MOST_CUTS = 32, EXPLORED_SHARE = 8 };

// A room's cells usually lie together in memory. Taking them in that order lets the processor fetch ahead.
static void sort_if_close(const Zones *zones, IdList *cells) {
    AtmosphereId least = NO_ID, most = 0;
    for (uint32_t i = 0; i < cells->count; i++) {
        least = cells->items[i] < least ? cells->items[i] : least;
        most = cells->items[i] > most ? cells->items[i] : most;
    }
    if ((most - least) / 8 > cells->count) return;
    for (uint32_t id = least, count = 0; id <= most; id++)
        if (zones->of_cell[id] == ZONE_REACHED) cells->items[count++] = id;
}

static bool comes_before(Coord a, Coord b) {
    if (a.x != b.x) return a.x < b.x;
    return a.y != b.y ? a.y < b.y : a.z < b.z;
}

// Of `anchor` and the cells.
static AtmosphereId find_anchor(const World *world, AtmosphereId anchor, const AtmosphereId *cells, uint32_t count) {
    Coord least = place_coord(&world->grid, world->cells[anchor].place);
    for (uint32_t i = 0; i < count; i++) {
        const Coord at = place_coord(&world->grid, world->cells[cells[i]].place);
        if (!comes_before(at, least)) continue;
        least = at;
        anchor = cells[i];
    }
    return anchor;
}

static uint32_t take_zone_number(Zones *zones) {
    if (!zones->unused.count) {
        assert(zones->sealed.count < ZONE_REACHED_FROM_OTHER_END);
        list_push(&zones->sealed, (Zone){0});
        return zones->sealed.count - 1;
    }
    zones->unused.count--;
    return zones->unused.items[zones->unused.count];
}

// Adds what the zone must know of these cells of its own.
static void take_stock(const World *world, Zone *zone, const AtmosphereId *cells, uint32_t count) {
    uint8_t flags = 0, traits = 0;
    for (uint32_t i = 0; i < count; i++) {
        flags |= world->cells[cells[i]].flags;
        traits |= world->atmospheres.traits[cells[i]];
    }
    zone->traits |= traits;
    zone->spans_rooms |= (flags & CELL_BOUNDARY) != 0;
    zone->flagged |= (flags & (CELL_TOUCHED | CELL_MET_PLACEHOLDER)) != 0;
}

static void take_stock_afresh(const World *world, Zone *zone) {
    zone->traits = 0;
    zone->spans_rooms = false;
    take_stock(world, zone, zone->cells, zone->count);
}

// The cells are already in its list.
static void admit(World *world, Zone *zone, const IdList *cells) {
    const uint32_t number = zone_number(&world->zones, zone);
    for (uint32_t i = 0; i < cells->count; i++) {
        world->zones.of_cell[cells->items[i]] = number;
        zones_tell_alarms(world, cells->items[i]);
    }
    if (!zone->count || zone->landmarks.count) zone_add_landmarks(world, zone, cells->items, cells->count);
    zone->count += cells->count;
    zone->anchor = find_anchor(world, zone->anchor, cells->items, cells->count);
    take_stock(world, zone, cells->items, cells->count);
    zone_wake(world, zone);
}

static void seal(World *world, IdList *cells) {
    Zones *zones = &world->zones;
    sort_if_close(zones, cells);
    const uint32_t number = take_zone_number(zones);
    Zone *zone = &zones->sealed.items[number];
    const bool is_large = cells->count > SWEPT_WHOLE_UP_TO;
    zone->capacity = cells->count + (is_large ? SWEPT_WHOLE_UP_TO : 0); // so that a room joins without moving them all
    zone->cells = reallocate(NULL, zone->capacity, sizeof *zone->cells);
    if (is_large)
        order_by_plane(world, cells->items, cells->count, zone->cells);
    else
        order_by_group(world, cells->items, cells->count, zone->cells);
    zone->ordered_count = cells->count;
    zone->anchor = cells->items[0];
    admit(world, zone, cells);
}

static void forget_planes(Zone *zone) {
    free(zone->plane_starts);
    zone->plane_starts = NULL;
}

static void join(World *world, Zone *zone, const IdList *cells) {
    assert(zone->waiting_heat_j == 0); // a cell of its own was stale
    if (zone->count + cells->count > zone->capacity)
        zone->cells = list_grow(zone->cells, &zone->capacity, zone->count + cells->count, sizeof *zone->cells);
    memcpy(zone->cells + zone->count, cells->items, cells->count * sizeof *zone->cells);
    zone->witness = zone->count - 1; // any difference is likely to be between the old cells and the new
    forget_planes(zone);
    // The zone may count as marked already.
    for (uint32_t i = 0; i < cells->count; i++) place_mark(world, world->cells[cells->items[i]].place);
    admit(world, zone, cells);
}

// NULL unless the cell is in a zone that is to be patched.
static Zone *large_zone_of(const Zones *zones, AtmosphereId cell) {
    Zone *zone = sealed_zone_of(zones, cell);
    return zone && zone->count > SWEPT_WHOLE_UP_TO && !zones->never_patches ? zone : NULL;
}

static void dissolve(World *world, const Zone *zone) { zone_dissolve(world, zone_number(&world->zones, zone)); }

// Of two large zones that are open to each other, dissolves the smaller and returns the other. `first` may be NULL.
static Zone *keep_larger(World *world, Zone *first, Zone *second) {
    if (!first || first == second) return second;
    const bool keeps_first = first->count >= second->count;
    dissolve(world, keeps_first ? second : first);
    return keeps_first ? first : second;
}

// Gathers the indoor cells that are joined to `first`, and gives them a zone.
static void gather(World *world, AtmosphereId first) {
    Zones *zones = &world->zones;
    IdList *found = &zones->scratch;
    bool exposed = false;
    Zone *host = NULL; // a large zone that they are open to
    found->count = 0;
    list_push(found, first);
    zones->of_cell[first] = ZONE_REACHED;
    for (uint32_t next = 0; next < found->count; next++) {
        const Cell *cell = &world->cells[found->items[next]];
        exposed |= (cell->flags & CELL_FRONTIER) != 0;
        for (unsigned i = 0; i < cell->neighbour_count; i++) {
            const AtmosphereId neighbour = atmosphere_of_line(cell->neighbours[i]);
            const uint32_t zone = zones->of_cell[neighbour];
            if (zone == ZONE_REACHED) continue;
            if (!(world->cells[neighbour].flags & CELL_INDOORS)) {
                exposed = true;
                continue;
            }
            Zone *large = large_zone_of(zones, neighbour);
            if (large) {
                host = keep_larger(world, host, large);
                continue;
            }
            if (zone != NO_ID) zones_forget(world, neighbour);
            zones->of_cell[neighbour] = ZONE_REACHED;
            list_push(found, neighbour);
        }
    }
    if (exposed) {
        if (host) dissolve(world, host);
        for (uint32_t i = 0; i < found->count; i++) zones_add_exposed(world, found->items[i]);
    } else if (host) {
        join(world, host, found);
    } else {
        seal(world, found);
    }
}

static bool links_to(const Cell *cell, LineOffset neighbour) {
    for (unsigned i = 0; i < cell->neighbour_count; i++)
        if (cell->neighbours[i] == neighbour) return true;
    return false;
}

static void relink_in_large_zone(World *world, Zone *zone, AtmosphereId id) {
    Zones *zones = &world->zones;
    const Cell before = world->cells[id], *cell = &world->cells[id];
    cell_link(world, id);
    for (unsigned i = 0; i < before.neighbour_count; i++) {
        const AtmosphereId neighbour = atmosphere_of_line(before.neighbours[i]);
        // The other end is stale too, and only one of them lists the cut.
        if (id < neighbour && !links_to(cell, before.neighbours[i]))
            list_push(&zones->cuts, (ZoneCut){{id, neighbour}});
    }
    if (!(cell->flags & CELL_INDOORS) || cell->flags & CELL_FRONTIER || zones->cuts.count > MOST_CUTS) {
        dissolve(world, zone);
        return;
    }
    zone->is_stale = false;
    zone->windows_are_known = false;
    take_stock(world, zone, &id, 1);
    zone_wake(world, zone);
}

// A fill never starts in a large zone, so it would miss a new link from one to the outdoors, or to another.
static void follow_new_links(World *world, AtmosphereId id) {
    const Cell *cell = &world->cells[id];
    for (unsigned i = 0; i < cell->neighbour_count; i++) {
        const AtmosphereId neighbour = atmosphere_of_line(cell->neighbours[i]);
        Zone *zone = large_zone_of(&world->zones, id), *other = large_zone_of(&world->zones, neighbour);
        if (!zone) return;
        if (!(world->cells[neighbour].flags & CELL_INDOORS))
            dissolve(world, zone);
        else if (other)
            keep_larger(world, zone, other);
    }
}

// The cells leave the zone, and wait to be gathered.
static void sever(World *world, Zone *zone, const IdList *cells) {
    Zones *zones = &world->zones;
    for (uint32_t i = 0; i < cells->count; i++) {
        zones->of_cell[cells->items[i]] = NO_ID;
        list_push(&zones->stale, cells->items[i]);
    }
    uint32_t kept = 0, kept_in_order = 0;
    for (uint32_t i = 0; i < zone->count; i++) {
        if (zones->of_cell[zone->cells[i]] != NO_ID) zone->cells[kept++] = zone->cells[i];
        if (i < zone->ordered_count) kept_in_order = kept;
    }
    zone->count = kept;
    zone->ordered_count = kept_in_order;
    zone->witness = 0;
    forget_planes(zone);
    if (zones->of_cell[zone->anchor] == NO_ID) zone->anchor = find_anchor(world, zone->cells[0], zone->cells, kept);
    if (kept <= SWEPT_WHOLE_UP_TO) dissolve(world, zone);
}

// Each zone is connected if the cuts from `index` on are counted as links, and that stays true after this one.
static void follow_cut(World *world, uint32_t index) {
    Zones *zones = &world->zones;
    const ZoneCut cut = zones->cuts.items[index];
    Zone *zone = large_zone_of(zones, cut.ends[0]);
    if (!zone) return;
    zone->landmarks.count = 0;
    const uint32_t number = zone_number(zones, zone);
    const CutOutcome outcome = zone_cut_explore(world, cut, zone->count / EXPLORED_SHARE, &zones->scratch);
    if (outcome == CUT_TOO_FAR_TO_TELL) dissolve(world, zone);
    if (outcome != CUT_SEVERS) return;
    const AtmosphereId staying = cut.ends[zones->scratch.items[0] == cut.ends[0]];
    // What was joined to the rest only through the severed cells must now be looked for from the end that stays.
    for (uint32_t i = 0; i < zones->scratch.count; i++) zones->of_cell[zones->scratch.items[i]] = ZONE_REACHED;
    for (uint32_t i = 0; i < zones->cuts.count; i++) {
        AtmosphereId *ends = zones->cuts.items[i].ends;
        for (int end = 0; end < 2; end++)
            if (zones->of_cell[ends[end]] == ZONE_REACHED) ends[end] = staying;
    }
    assert(zones->of_cell[staying] == number);
    sever(world, zone, &zones->scratch);
}

static void follow_cuts(World *world) {
    Zones *zones = &world->zones;
    for (uint32_t i = 0; i < zones->cuts.count; i++) follow_cut(world, i);
    // A zone that has lost cells or links may no longer burn, or span rooms.
    const Zone *last = NULL;
    for (uint32_t i = 0; i < zones->cuts.count; i++) {
        Zone *zone = large_zone_of(zones, zones->cuts.items[i].ends[0]);
        if (!zone || zone == last) continue;
        if (zone->spans_rooms || zone->traits & ATMOSPHERE_BURNING) take_stock_afresh(world, zone);
        last = zone;
    }
    zones->cuts.count = 0;
}

void zones_update(World *world) {
    Zones *zones = &world->zones;
    if (!zones->stale.count) return;
    zones->regatherings++;
    // The list grows as zones dissolve, and may name cells that have since been destroyed.
    const uint32_t listed = zones->stale.count;
    bool patches = false;
    for (uint32_t i = 0; i < listed; i++) {
        const AtmosphereId cell = zones->stale.items[i];
        if (world->cells[cell].place == NO_ID || !(world->cells[cell].flags & CELL_STALE)) continue;
        Zone *large = large_zone_of(zones, cell);
        if (large) {
            relink_in_large_zone(world, large, cell);
            patches = true;
        } else {
            zones_forget(world, cell);
            cell_link(world, cell);
        }
    }
    for (uint32_t i = 0; patches && i < listed; i++)
        if (large_zone_of(zones, zones->stale.items[i])) follow_new_links(world, zones->stale.items[i]);
    follow_cuts(world);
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
