// The game gives cells their turns in 27 groups, one group after another. Sweeping a large zone 27 times would miss the
// cache each time, so this finds an order with the same result and better locality.
//
// The order of two turns matters only if they touch a common cell, so only if they are within two cells of each other.
// A large zone is therefore taken one plane of x at a time, each plane straight after those nearby planes whose groups
// come before its own: 0, 3, 1, 6, 4, 2, 9, 7, 5... Both orders are counting sorts.
#include "common/world/turn_order.h"

#include <assert.h>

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
    // A zone is connected, so it spans no more planes than it has cells.
    assert((uint32_t)(most - least) / GROUPS_PER_PLANE <= count + 6);
    uint32_t *next = allocate_zeroed((size_t)(most - least) + 2, sizeof *next);
    for (uint32_t i = 0; i < count; i++) next[ranks[i] - least + 1]++;
    for (int32_t rank = 0; rank < most - least; rank++) next[rank + 1] += next[rank];
    for (uint32_t i = 0; i < count; i++) ordered[next[ranks[i] - least]++] = cells[i];
    free(next);
    free(ranks);
}
