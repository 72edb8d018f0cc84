// Sealed zones cannot affect each other, so each is mixed whole while it is in the cache. That is also when its work
// for step 4 is found, and a zone that is uniform and has none falls asleep at once. Exposed cells are mixed together,
// group by group.
#include "common/mixing/mixing.h"

#include "common/mixing/liquids.h"
#include "common/mixing/rest.h"
#include "common/mixing/work.h"
#include "common/world/turn_order.h"

// A small zone has too few cells in each group to fill the vectors, so small zones are swept together.
enum { SWEPT_ALONE_FROM = 256, BATCH_CELLS = 512 };

static void finish_zone(World *world, Zone *zone) {
    for (uint32_t i = 0; zone->traits & ATMOSPHERE_WET && i < zone->count; i++) liquid_turn(world, zone->cells[i]);
    if (zone->traits & (ATMOSPHERE_RARE | ATMOSPHERE_WET)) zone->traits = cells_traits(world, cells_of_zone(zone));
    zone->work_is_known = false;
    zone_work(world, zone);
    zone_mark(world, zone);
}

typedef struct {
    uint32_t zones[BATCH_CELLS], zone_count;
    AtmosphereId cells[BATCH_CELLS + SWEPT_ALONE_FROM];
    uint32_t cell_count;
    uint8_t traits;
} Batch;

static void empty_batch(Batch *batch) {
    batch->zone_count = 0;
    batch->cell_count = 0;
    batch->traits = 0;
}

static void mix_batch(World *world, Batch *batch) {
    AtmosphereId ordered[COUNT_OF(batch->cells)];
    if (batch->zone_count > 1) order_turns(world, batch->cells, batch->cell_count, ordered);
    sweep(world, (CellSpan){batch->zone_count > 1 ? ordered : batch->cells, batch->cell_count}, (CellSpan){0},
          batch->traits, NULL);
    for (uint32_t i = 0; i < batch->zone_count; i++) finish_zone(world, &world->zones.sealed.items[batch->zones[i]]);
    empty_batch(batch);
}

static void add_to_batch(World *world, Batch *batch, uint32_t number) {
    const Zone *zone = &world->zones.sealed.items[number];
    assert(batch->cell_count + zone->count <= COUNT_OF(batch->cells));
    batch->zones[batch->zone_count++] = number;
    batch->traits |= zone->traits;
    for (uint32_t i = 0; i < zone->count; i++) batch->cells[batch->cell_count++] = zone->cells[i];
    if (batch->cell_count >= BATCH_CELLS) mix_batch(world, batch);
}

static void clear_flags(World *world, Zone *zone) {
    for (uint32_t i = 0; i < zone->count; i++) {
        Cell *cell = &world->cells[zone->cells[i]];
        if (cell->flags & (CELL_TOUCHED | CELL_MET_PLACEHOLDER)) place_mark(world, cell->place);
        cell->flags &= (uint8_t) ~(CELL_TOUCHED | CELL_MET_PLACEHOLDER);
    }
    zone->flagged = false;
}

// What to fetch while a zone is swept: the next zone, or its own later cells if it is too large for the cache.
static CellSpan cells_ahead(const Zone *zone, const Zone *next) {
    if (zone->count <= SWEPT_WHOLE_UP_TO) return (CellSpan){next->cells, next->count};
    const uint32_t lead = zone->count / 16; // in a cube too large for the cache, about the planes that turns reach
    return (CellSpan){zone->cells + lead, zone->count - lead};
}

// Returns whether the zone stays awake. `batches` has one for zones without rare gases, and one for those with.
static bool mix_zone(World *world, uint32_t number, const Zone *next, Batch batches[2]) {
    Zone *zone = &world->zones.sealed.items[number];
    if (!zone->count) return false;
    if (zone->flagged) clear_flags(world, zone);
    cells_prepare(world, cells_of_zone(zone), zone->traits);
    zone->is_still = !(zone->traits & ATMOSPHERE_BURNING) && zone_is_at_rest(world, zone);
    zone->work_is_known = false;
    if (zone->is_still) return zone_work(world, zone);
    if (zone->count < SWEPT_ALONE_FROM) {
        add_to_batch(world, &batches[zone->traits & ATMOSPHERE_RARE], number);
    } else {
        sweep(world, cells_of_zone(zone), cells_ahead(zone, next), zone->traits, NULL);
        finish_zone(world, zone);
    }
    return true;
}

static void mix_sealed_zones(World *world) {
    IdList *awake = &world->zones.awake;
    Batch batches[2];
    for (int i = 0; i < 2; i++) empty_batch(&batches[i]);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < awake->count; i++) {
        const uint32_t number = awake->items[i];
        const Zone *next = &world->zones.sealed.items[awake->items[i + 1 < awake->count ? i + 1 : i]];
        if (mix_zone(world, number, next, batches))
            awake->items[kept++] = number;
        else
            world->zones.sealed.items[number].awake = false;
    }
    awake->count = kept;
    for (int i = 0; i < 2; i++)
        if (batches[i].zone_count) mix_batch(world, &batches[i]);
}

static void mix_exposed_cells(World *world) {
    const IdList *groups = world->zones.exposed;
    Weather weather = weather_now(world);
    uint32_t counts[GROUP_COUNT]; // a cell that is created in this phase has no turn in it
    uint8_t traits = cells_traits(world, (CellSpan){&world->planet_atmosphere, 1});
    for (int group = 0; group < GROUP_COUNT; group++) {
        counts[group] = groups[group].count;
        traits |= cells_traits(world, cells_of_list(&groups[group]));
    }
    cells_prepare(world, (CellSpan){(AtmosphereId[]){world->planet_atmosphere, world->space_atmosphere}, 2}, traits);
    for (int group = 0; group < GROUP_COUNT; group++) cells_prepare(world, cells_of_list(&groups[group]), traits);
    for (int group = 0; group < GROUP_COUNT; group++)
        sweep(world, (CellSpan){groups[group].items, counts[group]}, (CellSpan){0}, traits, &weather);
    weather_book(world, &weather);
    for (int group = 0; traits & ATMOSPHERE_WET && group < GROUP_COUNT; group++)
        for (uint32_t i = 0; i < groups[group].count; i++) liquid_turn(world, groups[group].items[i]);
    for (int group = 0; group < GROUP_COUNT; group++)
        for (uint32_t i = 0; i < groups[group].count; i++)
            place_mark(world, world->cells[groups[group].items[i]].place);
}

void mix_world(World *world) {
    mix_sealed_zones(world);
    if (world->zones.exposed_count) mix_exposed_cells(world);
}
