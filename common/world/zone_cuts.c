// A search spreads from each end in turn, until they meet or one has nowhere left to go. Meanwhile Zones.of_cell says
// which of the two has reached a cell.
#include "common/world/zone_cuts.h"

typedef struct {
    uint32_t mark;
    IdList reached;
    uint32_t next; // the first of them whose neighbours it has not looked at
} Search;

static void reach(Zones *zones, Search *search, AtmosphereId cell) {
    zones->of_cell[cell] = search->mark;
    list_push(&search->reached, cell);
}

// Returns whether it has met the other search.
static bool spread(World *world, uint32_t zone, Search *search, const Search *other) {
    const Cell *cell = &world->cells[search->reached.items[search->next++]];
    for (unsigned i = 0; i < cell->neighbour_count; i++) {
        const AtmosphereId neighbour = atmosphere_of_line(cell->neighbours[i]);
        if (world->zones.of_cell[neighbour] == other->mark) return true;
        if (world->zones.of_cell[neighbour] == zone) reach(&world->zones, search, neighbour);
    }
    return false;
}

static CutOutcome search_both(World *world, uint32_t zone, Search searches[2], uint32_t most_cells, IdList *severed) {
    for (unsigned side = 0; searches[0].next + searches[1].next < most_cells; side = !side) {
        Search *search = &searches[side];
        if (spread(world, zone, search, &searches[!side])) return CUT_HARMLESS;
        if (search->next < search->reached.count) continue;
        severed->count = 0;
        for (uint32_t i = 0; i < search->reached.count; i++) list_push(severed, search->reached.items[i]);
        return CUT_SEVERS;
    }
    return CUT_TOO_FAR_TO_TELL;
}

CutOutcome zone_cut_explore(World *world, ZoneCut cut, uint32_t most_cells, IdList *severed) {
    Zones *zones = &world->zones;
    const uint32_t zone = zones->of_cell[cut.ends[0]];
    assert(zone < zones->sealed.count && zones->of_cell[cut.ends[1]] == zone);
    if (cut.ends[0] == cut.ends[1]) return CUT_HARMLESS;
    Search searches[2] = {{.mark = ZONE_REACHED}, {.mark = ZONE_REACHED_FROM_OTHER_END}};
    for (int side = 0; side < 2; side++) reach(zones, &searches[side], cut.ends[side]);
    const CutOutcome outcome = search_both(world, zone, searches, most_cells, severed);
    for (int side = 0; side < 2; side++) {
        IdList *reached = &searches[side].reached;
        for (uint32_t i = 0; i < reached->count; i++) zones->of_cell[reached->items[i]] = zone;
        list_free(reached);
    }
    return outcome;
}
