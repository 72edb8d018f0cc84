// Two turns need a fixed order only if they share a member, which they can do only within two cells of each other.
// So a large zone need not be swept 27 times, falling out of the cache each time. It is taken a plane of x at a
// time, each plane straight after the nearby planes whose groups come before its own: 0, 3, 1, 6, 4, 2, 9, 7, 5...
#include "common/world/turn_order.h"

#include <string.h>

enum { GROUPS_PER_PLANE = 9 };

static void order_by_group(const World *world, const AtmosphereId *cells, uint32_t count, AtmosphereId *ordered) {
    uint32_t next[GROUP_COUNT + 1] = {0};
    for (uint32_t i = 0; i < count; i++) next[world->cells[cells[i]].group + 1]++;
    for (int group = 0; group < GROUP_COUNT; group++) next[group + 1] += next[group];
    for (uint32_t i = 0; i < count; i++) ordered[next[world->cells[cells[i]].group]++] = cells[i];
}

static int32_t rank_of(const World *world, AtmosphereId id) {
    const Cell *cell = &world->cells[id];
    const int32_t plane = place_coord(&world->grid, cell->place).x + 3 * (cell->group / GROUPS_PER_PLANE);
    return plane * GROUPS_PER_PLANE + cell->group % GROUPS_PER_PLANE;
}

void order_turns(const World *world, const AtmosphereId *cells, uint32_t count, AtmosphereId *ordered) {
    if (count <= SWEPT_WHOLE_UP_TO) {
        order_by_group(world, cells, count, ordered);
        return;
    }
    int32_t *ranks = reallocate(NULL, count, sizeof *ranks), least = INT32_MAX, most = INT32_MIN;
    for (uint32_t i = 0; i < count; i++) {
        ranks[i] = rank_of(world, cells[i]);
        least = ranks[i] < least ? ranks[i] : least;
        most = ranks[i] > most ? ranks[i] : most;
    }
    // The cells are joined, so their planes span no more than their count.
    uint32_t *next = allocate_zeroed((size_t)(most - least) + 2, sizeof *next);
    for (uint32_t i = 0; i < count; i++) next[ranks[i] - least + 1]++;
    for (int32_t rank = 0; rank < most - least; rank++) next[rank + 1] += next[rank];
    for (uint32_t i = 0; i < count; i++) ordered[next[ranks[i] - least]++] = cells[i];
    free(next);
    free(ranks);
}
