// Sealed zones cannot affect each other, so each is mixed whole while it is in the cache. That is also when its work
// for step 4 is found, and a zone that is uniform and has none falls asleep at once. Exposed cells are mixed together,
// group by group.
//
// The awake zones are divided into jobs, which may run on several threads. A job writes only to its own zones, their
// cells and its own list of flows. All that touches the rest of the world comes before or after the jobs, in the order
// of the zones. The division does not depend on the number of threads, so neither does the order of the flows.
#include "common/mixing/mixing.h"

#include "common/mixing/halls.h"
#include "common/mixing/liquids.h"
#include "common/mixing/rest.h"
#include "common/world/turn_order.h"

// A small zone has too few cells in each group to fill the vectors, so the small zones of a job are swept together.
enum { SWEPT_ALONE_FROM = 256, JOB_CELLS = 512 };

static Zone *awake_zone(const World *world, uint32_t slot) {
    return &world->zones.sealed.items[world->zones.awake.items[slot]];
}

static void keep_findings(Zone *zone, Findings findings) {
    zone->traits = findings.traits;
    zone->work = findings.work;
    zone->work_is_known = true;
}

static void examine_zone(const World *world, Zone *zone) {
    keep_findings(zone, cells_examine(world, cells_of_zone(zone), zone->traits));
}

typedef struct {
    Zone *zones[JOB_CELLS];
    AtmosphereId cells[JOB_CELLS + SWEPT_ALONE_FROM];
    uint32_t zone_count, cell_count;
    uint8_t traits;
} Batch;

static void empty_batch(Batch *batch) {
    batch->zone_count = 0;
    batch->cell_count = 0;
    batch->traits = 0;
}

static void add_to_batch(Batch *batch, Zone *zone) {
    assert(batch->cell_count + zone->count <= COUNT_OF(batch->cells));
    batch->zones[batch->zone_count++] = zone;
    batch->traits |= zone->traits;
    for (uint32_t i = 0; i < zone->count; i++) batch->cells[batch->cell_count++] = zone->cells[i];
}

static void mix_batch(World *world, const Batch *batch, FlowList *flows) {
    AtmosphereId ordered[COUNT_OF(batch->cells)];
    if (batch->zone_count > 1) order_by_group(world, batch->cells, batch->cell_count, ordered);
    sweep(world, (CellSpan){batch->zone_count > 1 ? ordered : batch->cells, batch->cell_count}, (CellSpan){0},
          batch->traits, NULL, flows);
    for (uint32_t i = 0; i < batch->zone_count; i++) examine_zone(world, batch->zones[i]);
}

// Returns whether the zone's cells are to take their turns.
static bool prepare_zone(World *world, Zone *zone) {
    for (uint32_t i = 0; zone->flagged && i < zone->count; i++)
        world->cells[zone->cells[i]].flags &= (uint8_t) ~(CELL_TOUCHED | CELL_MET_PLACEHOLDER);
    cells_prepare(world, cells_of_zone(zone), zone->traits);
    zone->is_still = !(zone->traits & ATMOSPHERE_BURNING) && zone_is_at_rest(world, zone);
    zone->work_is_known = false;
    if (zone->is_still) zone_work(world, zone);
    return !zone->is_still;
}

static bool is_hall(const Zone *zone) { return zone->count >= HALL_CELLS; }

// What to fetch while a zone is swept: the next zone, or its own later cells if it is too large for the cache.
static CellSpan cells_ahead(const World *world, uint32_t slot) {
    const Zone *zone = awake_zone(world, slot);
    if (zone->count > SWEPT_WHOLE_UP_TO) return cells_ahead_in_zone(zone, 0);
    return cells_of_zone(slot + 1 < world->zones.awake.count ? awake_zone(world, slot + 1) : zone);
}

typedef struct {
    World *world;
    FlowList *flows; // one for each job, or NULL if they run in order and can book for themselves
} Jobs;

static void mix_job(void *context, uint32_t job) {
    const Jobs *jobs = context;
    World *world = jobs->world;
    FlowList *flows = jobs->flows ? &jobs->flows[job] : &world->books.flows;
    Batch batches[2]; // for zones without rare gases, and for those with
    for (int i = 0; i < 2; i++) empty_batch(&batches[i]);
    const uint32_t *starts = world->zones.job_starts.items;
    for (uint32_t slot = starts[job]; slot < starts[job + 1]; slot++) {
        Zone *zone = awake_zone(world, slot);
        if (!zone->count || is_hall(zone) || !prepare_zone(world, zone)) continue;
        if (zone->count < SWEPT_ALONE_FROM) {
            add_to_batch(&batches[zone->traits & ATMOSPHERE_RARE], zone);
            continue;
        }
        sweep(world, cells_of_zone(zone), cells_ahead(world, slot), zone->traits, NULL, flows);
        examine_zone(world, zone);
    }
    for (int i = 0; i < 2; i++)
        if (batches[i].zone_count) mix_batch(world, &batches[i], flows);
}

// Fills Zones.job_starts, and returns how many cells the jobs have. A hall has all the threads to itself, later.
static uint32_t divide_into_jobs(World *world) {
    IdList *starts = &world->zones.job_starts;
    starts->count = 0;
    uint32_t cells = 0, job_is_full_at = 0;
    for (uint32_t slot = 0; slot < world->zones.awake.count; slot++) {
        Zone *zone = awake_zone(world, slot);
        if (is_hall(zone)) continue;
        // Not in its job, because the job before it reads this list to fetch ahead.
        if (zone->ordered_count < zone->count) order_joined_cells(world, zone);
        if (cells >= job_is_full_at) {
            list_push(starts, slot);
            job_is_full_at = cells + JOB_CELLS;
        }
        cells += zone->count;
    }
    list_push(starts, world->zones.awake.count);
    return cells;
}

// Returns whether the zone stays awake.
static bool finish_zone(World *world, Zone *zone) {
    if (!zone->count) return false;
    if (is_hall(zone) && prepare_zone(world, zone)) keep_findings(zone, mix_hall(world, zone));
    if (zone->flagged || !zone->is_still) zone_mark(world, zone);
    zone->flagged = false;
    if (zone->is_still) return zone->work;
    if (zone->traits & ATMOSPHERE_WET) {
        for (uint32_t i = 0; i < zone->count; i++) liquid_turn(world, zone->cells[i]);
        examine_zone(world, zone);
    }
    return true;
}

static void mix_sealed_zones(World *world) {
    const unsigned threads = workers_threads_for(world->workers, divide_into_jobs(world), LEAST_CELLS_FOR_A_THREAD);
    const uint32_t job_count = world->zones.job_starts.count - 1;
    Jobs jobs = {world, threads > 1 ? books_lend_flows(&world->books, job_count) : NULL};
    workers_run(world->workers, threads, mix_job, &jobs, job_count);
    if (jobs.flows) books_collect_flows(&world->books, job_count);

    IdList *awake = &world->zones.awake;
    uint32_t kept = 0;
    for (uint32_t slot = 0; slot < awake->count; slot++) {
        Zone *zone = awake_zone(world, slot);
        zone->awake = finish_zone(world, zone);
        if (zone->awake) awake->items[kept++] = awake->items[slot];
    }
    awake->count = kept;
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
        sweep(world, (CellSpan){groups[group].items, counts[group]}, (CellSpan){0}, traits, &weather,
              &world->books.flows);
    weather_book(world, &weather);
    for (int group = 0; traits & ATMOSPHERE_WET && group < GROUP_COUNT; group++)
        for (uint32_t i = 0; i < groups[group].count; i++) liquid_turn(world, groups[group].items[i]);
    for (int group = 0; group < GROUP_COUNT; group++)
        for (uint32_t i = 0; i < groups[group].count; i++)
            place_mark(world, world->cells[groups[group].items[i]].place);
}

void mix_world(World *world) {
    if (world->zones.awake.count) mix_sealed_zones(world);
    if (world->zones.exposed_count) mix_exposed_cells(world);
}
