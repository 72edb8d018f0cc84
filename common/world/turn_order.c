// Both orders are counting sorts.
#include "common/world/turn_order.h"

#include <assert.h>
#include <string.h>

enum { GROUPS_PER_PLANE = 9, RANKS_PER_ROUND = PLANES_PER_ROUND * GROUPS_PER_PLANE };

void order_by_group(const World *world, const AtmosphereId *cells, uint32_t count, AtmosphereId *ordered) {
    uint32_t next[GROUP_COUNT + 1] = {0};
    for (uint32_t i = 0; i < count; i++) next[world->cells[cells[i]].group + 1]++;
    for (int group = 0; group < GROUP_COUNT; group++) next[group + 1] += next[group];
    for (uint32_t i = 0; i < count; i++) ordered[next[world->cells[cells[i]].group]++] = cells[i];
}

// Rises by one from group to group, and is a multiple of RANKS_PER_ROUND where a round begins.
static int32_t rank_of(const World *world, AtmosphereId id) {
    const Cell *cell = &world->cells[id];
    const int32_t plane = place_coord(&world->grid, cell->place).x + 1 + 3 * (cell->group / GROUPS_PER_PLANE);
    return plane * GROUPS_PER_PLANE + cell->group % GROUPS_PER_PLANE;
}

void order_by_plane(const World *world, const AtmosphereId *cells, uint32_t count, AtmosphereId *ordered) {
    int32_t *ranks = reallocate(NULL, count, sizeof *ranks), least = INT32_MAX, most = INT32_MIN;
    for (uint32_t i = 0; i < count; i++) {
        ranks[i] = rank_of(world, cells[i]);
        least = ranks[i] < least ? ranks[i] : least;
        most = ranks[i] > most ? ranks[i] : most;
    }
    // The cells are of one zone, which is connected, so it spans no more planes than it has cells.
    assert((uint32_t)(most - least) / GROUPS_PER_PLANE <= world->cell_count + 6);
    uint32_t *next = allocate_zeroed((size_t)(most - least) + 2, sizeof *next);
    for (uint32_t i = 0; i < count; i++) next[ranks[i] - least + 1]++;
    for (int32_t rank = 0; rank < most - least; rank++) next[rank + 1] += next[rank];
    for (uint32_t i = 0; i < count; i++) ordered[next[ranks[i] - least]++] = cells[i];
    free(next);
    free(ranks);
}

// Of cells that are in order.
static uint32_t count_before_rank(const World *world, const AtmosphereId *cells, uint32_t count, int32_t rank) {
    uint32_t low = 0, high = count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (rank_of(world, cells[middle]) < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// A merge from the back, a rank at a time, so that the old cells are moved without being looked at.
void order_joined_cells(const World *world, Zone *zone) {
    uint32_t old_left = zone->ordered_count, joined_left = zone->count - old_left;
    AtmosphereId *cells = zone->cells, *joined = reallocate(NULL, joined_left, sizeof *joined);
    order_by_plane(world, cells + old_left, joined_left, joined);
    while (joined_left) {
        const int32_t rank = rank_of(world, joined[joined_left - 1]);
        const uint32_t old_before = count_before_rank(world, cells, old_left, rank + 1);
        const uint32_t joined_before = count_before_rank(world, joined, joined_left, rank);
        memmove(cells + old_before + joined_left, cells + old_before, (old_left - old_before) * sizeof *cells);
        memcpy(cells + old_before + joined_before, joined + joined_before,
               (joined_left - joined_before) * sizeof *cells);
        old_left = old_before;
        joined_left = joined_before;
    }
    free(joined);
    zone->ordered_count = zone->count;
}

void find_planes(const World *world, Zone *zone) {
    assert(zone->count > SWEPT_WHOLE_UP_TO && zone->ordered_count == zone->count && !zone->plane_starts);
    const int32_t least = rank_of(world, zone->cells[0]), most = rank_of(world, zone->cells[zone->count - 1]);
    const int32_t first = least - (least % RANKS_PER_ROUND + RANKS_PER_ROUND) % RANKS_PER_ROUND;
    zone->plane_count = (uint32_t)((most - first) / RANKS_PER_ROUND + 2) * PLANES_PER_ROUND;
    zone->plane_starts = reallocate(NULL, zone->plane_count + 1, sizeof *zone->plane_starts);
    for (uint32_t plane = 0; plane <= zone->plane_count; plane++)
        zone->plane_starts[plane] =
            count_before_rank(world, zone->cells, zone->count, first + (int32_t)plane * GROUPS_PER_PLANE);
}
