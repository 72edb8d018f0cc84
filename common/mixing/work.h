// Which parts of step 4 a set of cells may need. Most need none, and this finds that out from the least and the
// greatest of each amount, without trying a rule on any one cell. It may report work where there is none.
#pragma once

#include "common/mixing/sweep.h"

enum { WORK_FIRE = 1, WORK_PHASE = 2, WORK_TRACES = 4, WORK_WALLS = 8 };

// The traits that the cells need now. A rare line that is all zeros does not count, so that its cost ends with the gas.
uint8_t cells_traits(const World *world, CellSpan cells);

// With ATMOSPHERE_RARE among `traits`, makes every cell use its rare line, as the kernels need.
void cells_prepare(World *world, CellSpan cells, uint8_t traits);

// `traits` holds at least those of every cell, and the cells are prepared.
uint8_t cells_work(const World *world, CellSpan cells, uint8_t traits);

typedef struct {
    uint8_t traits, work;
} Findings;

// Both of those, for prepared cells that have just taken their turns with `traits`.
Findings cells_examine(const World *world, CellSpan cells, uint8_t traits);

static inline CellSpan cells_of_zone(const Zone *zone) { return (CellSpan){zone->cells, zone->count}; }
static inline CellSpan cells_of_list(const IdList *list) { return (CellSpan){list->items, list->count}; }

// Whether any exposed cell may need these kinds of work. A base has a cell or two in each group, and one look at them
// all costs far less than a look at each group.
bool exposed_cells_may_need(World *world, uint8_t kinds);

// As mixing found it, while the zone was in the cache, unless the zone has changed since.
uint8_t zone_work(World *world, Zone *zone);
