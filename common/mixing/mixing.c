// Sealed zones cannot affect each other, so each is mixed and cleaned while it is in the cache.
#include "common/mixing/mixing.h"

#include "common/mixing/liquids.h"
#include "common/mixing/rest.h"
#include "common/mixing/sweep.h"
#include "common/world/turn_order.h"

// A small zone has too few cells in each group to fill the vectors, so small zones are swept together.
enum { SWEPT_ALONE_FROM = 256, BATCH_CELLS = 512 };

static void use_rare_lines(World *world, const AtmosphereId *cells, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) atmosphere_use_rare_line(&world->atmospheres, cells[i]);
}

static bool clean_up_lines(World *world, const Line *lines, const AtmosphereId *cells, uint32_t count) {
    bool any = false;
    for (uint32_t i = 0; (i += world->kernel->find_trace(lines, cells + i, count - i)) < count; i++)
        any |= discard_traces(world, end_of_cell(world, cells[i]));
    return any;
}

static bool clean_up(World *world, const AtmosphereId *cells, uint32_t count, uint8_t traits) {
    bool any = clean_up_lines(world, world->atmospheres.common, cells, count);
    if (traits & ATMOSPHERE_RARE) any |= clean_up_lines(world, world->atmospheres.rare, cells, count);
    for (uint32_t i = 0; traits & ATMOSPHERE_WET && i < count; i++)
        if (traces_among(&world->atmospheres, cells[i], ALL_LIQUIDS))
            any |= discard_traces(world, end_of_cell(world, cells[i]));
    return any;
}

// What the cells need now. A rare line that is all zeros does not count, so that its cost ends with the gas.
static uint8_t traits_of(const World *world, const AtmosphereId *cells, uint32_t count) {
    const Atmospheres *atmospheres = &world->atmospheres;
    unsigned traits = 0;
    for (uint32_t i = 0; i < count; i++) {
        traits |= atmospheres->traits[cells[i]] & ~(unsigned)ATMOSPHERE_RARE;
        if (!(atmospheres->traits[cells[i]] & ~traits & ATMOSPHERE_RARE)) continue;
        for (int lane = 0; lane < LINE_LANES; lane++)
            traits |= atmospheres->rare[cells[i]].lane[lane] != 0 ? ATMOSPHERE_RARE : 0;
    }
    return (uint8_t)traits;
}

static void mark_cells(World *world, const AtmosphereId *cells, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) place_mark(world, world->cells[cells[i]].place);
}

static void finish_zone(World *world, Zone *zone) {
    for (uint32_t i = 0; zone->traits & ATMOSPHERE_WET && i < zone->count; i++) liquid_turn(world, zone->cells[i]);
    clean_up(world, zone->cells, zone->count, zone->traits);
    if (zone->traits & (ATMOSPHERE_RARE | ATMOSPHERE_WET)) zone->traits = traits_of(world, zone->cells, zone->count);
    if (zone_is_marked(zone, &world->changes)) return;
    zone->marked_at_read = world->changes.read_count + 1;
    mark_cells(world, zone->cells, zone->count);
}

typedef struct {
    uint32_t zones[BATCH_CELLS], zone_count;
    AtmosphereId cells[BATCH_CELLS + SWEPT_ALONE_FROM];
    uint32_t cell_count;
    uint8_t traits;
} Batch;

static void mix_batch(World *world, Batch *batch) {
    AtmosphereId ordered[COUNT_OF(batch->cells)];
    if (batch->zone_count > 1) order_turns(world, batch->cells, batch->cell_count, ordered);
    sweep(world, (CellSpan){batch->zone_count > 1 ? ordered : batch->cells, batch->cell_count}, (CellSpan){0},
          batch->traits, NULL);
    for (uint32_t i = 0; i < batch->zone_count; i++) finish_zone(world, &world->zones.sealed.items[batch->zones[i]]);
    batch->zone_count = batch->cell_count = batch->traits = 0;
}

static void add_to_batch(World *world, Batch *batch, uint32_t number) {
    const Zone *zone = &world->zones.sealed.items[number];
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
    if (zone->traits & ATMOSPHERE_RARE) use_rare_lines(world, zone->cells, zone->count);
    if (zone_is_at_rest(world, zone)) return clean_up(world, zone->cells, zone->count, zone->traits);
    if (zone->count < SWEPT_ALONE_FROM) {
        add_to_batch(world, &batches[zone->traits & ATMOSPHERE_RARE], number);
    } else {
        sweep(world, (CellSpan){zone->cells, zone->count}, cells_ahead(zone, next), zone->traits, NULL);
        finish_zone(world, zone);
    }
    return true;
}

static void mix_sealed_zones(World *world) {
    IdList *awake = &world->zones.awake;
    Batch batches[2];
    for (int i = 0; i < 2; i++) batches[i].zone_count = batches[i].cell_count = batches[i].traits = 0;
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
    uint8_t traits = traits_of(world, &world->planet_atmosphere, 1);
    for (int group = 0; group < GROUP_COUNT; group++) {
        counts[group] = groups[group].count;
        traits |= traits_of(world, groups[group].items, counts[group]);
    }
    if (traits & ATMOSPHERE_RARE) {
        use_rare_lines(world, (AtmosphereId[]){world->planet_atmosphere, world->space_atmosphere}, 2);
        for (int group = 0; group < GROUP_COUNT; group++) use_rare_lines(world, groups[group].items, counts[group]);
    }
    for (int group = 0; group < GROUP_COUNT; group++)
        sweep(world, (CellSpan){groups[group].items, counts[group]}, (CellSpan){0}, traits, &weather);
    weather_book(world, &weather);
    for (int group = 0; traits & ATMOSPHERE_WET && group < GROUP_COUNT; group++)
        for (uint32_t i = 0; i < groups[group].count; i++) liquid_turn(world, groups[group].items[i]);
    for (int group = 0; group < GROUP_COUNT; group++) {
        if (!groups[group].count) continue;
        clean_up(world, groups[group].items, groups[group].count, traits);
        mark_cells(world, groups[group].items, groups[group].count);
    }
}

void mix_world(World *world) {
    mix_sealed_zones(world);
    if (world->zones.exposed_count) mix_exposed_cells(world);
}
