// A hall is taken in rounds of three planes of x (see world/turn_order.h). With the planes named by their x:
//
//   round    0   1     2      3      4       5        6
//   planes   0   3 1   6 4 2  9 7 5  12 10 8  15 13 11  18 16 14
//
// To share it out, it is cut into slabs. A cut at round 3 has a seam: planes 9, 12 and 10, which need nothing but each
// other. Once they are done, the planes up to 8 and those from 11 on touch no common cell. So first the seams are
// taken side by side, and then the slabs. Turns that share a cell keep their order, wherever the cuts are.
//
// The last plane of a round is the last to touch itself and the two beside it, so those three are examined straight
// after it, while they are in the cache.
#include "common/mixing/halls.h"

#include "common/world/turn_order.h"

// Planes here are counted in the order in which they are taken. A slab ends with the two rounds that hold its seam.
enum { SEAM_ROUNDS = 2, SEAM_SPAN = SEAM_ROUNDS * PLANES_PER_ROUND };
static const bool is_in_seam[SEAM_SPAN] = {true, false, false, true, true, false};
enum { BACK_TO_PLANE_ABOVE = 5, BACK_TO_PLANE_BELOW = 4 }; // from the last of a round, to those beside it in space

typedef struct {
    World *world;
    const Zone *zone;
    FlowList *flows; // one for each plane, or NULL if there is one slab
    uint32_t slab_count;
    uint32_t slab_starts[MAX_THREADS + 1];
    Findings findings[MAX_THREADS];
} Hall;

CellSpan cells_ahead_in_zone(const Zone *zone, uint32_t first) {
    const uint32_t ahead = first + zone->count / 16; // in a cube too large for the cache, about what turns reach
    return ahead < zone->count ? (CellSpan){zone->cells + ahead, zone->count - ahead} : (CellSpan){0};
}

static CellSpan cells_of_plane(const Zone *zone, uint32_t plane) {
    const uint32_t *starts = zone->plane_starts;
    return (CellSpan){zone->cells + starts[plane], starts[plane + 1] - starts[plane]};
}

static void sweep_plane(const Hall *hall, uint32_t plane) {
    const Zone *zone = hall->zone;
    sweep(hall->world, cells_of_plane(zone, plane), cells_ahead_in_zone(zone, zone->plane_starts[plane]), zone->traits,
          NULL, hall->flows ? &hall->flows[plane] : &hall->world->books.flows);
}

static void add_findings(Findings *all, Findings more) {
    all->traits |= more.traits;
    all->work |= more.work;
}

static void examine_plane(Hall *hall, uint32_t slab, uint32_t plane) {
    const CellSpan cells = cells_of_plane(hall->zone, plane);
    if (cells.count) add_findings(&hall->findings[slab], cells_examine(hall->world, cells, hall->zone->traits));
}

static void mix_seam(void *context, uint32_t slab) {
    const Hall *hall = context;
    for (uint32_t i = 0; i < SEAM_SPAN; i++)
        if (is_in_seam[i]) sweep_plane(hall, hall->slab_starts[slab + 1] - SEAM_SPAN + i);
}

static void mix_slab(void *context, uint32_t slab) {
    Hall *hall = context;
    const uint32_t end = hall->slab_starts[slab + 1];
    const uint32_t seam = slab + 1 < hall->slab_count ? end - SEAM_SPAN : end;
    for (uint32_t plane = hall->slab_starts[slab]; plane < end; plane++) {
        if (plane < seam || !is_in_seam[plane - seam]) sweep_plane(hall, plane);
        if (plane % PLANES_PER_ROUND != PLANES_PER_ROUND - 1) continue;
        if (plane >= BACK_TO_PLANE_ABOVE) {
            examine_plane(hall, slab, plane - BACK_TO_PLANE_ABOVE);
            examine_plane(hall, slab, plane - BACK_TO_PLANE_BELOW);
        }
        examine_plane(hall, slab, plane);
    }
}

// Into slabs of about as many cells each. A hall with few planes gets fewer than are wanted.
static void cut_into_slabs(Hall *hall, unsigned wanted) {
    const Zone *zone = hall->zone;
    hall->slab_count = 1;
    for (uint32_t end = SEAM_SPAN; end < zone->plane_count && hall->slab_count < wanted; end += PLANES_PER_ROUND) {
        const uint64_t due = (uint64_t)zone->count * hall->slab_count / wanted;
        if (zone->plane_starts[end] < due || end < hall->slab_starts[hall->slab_count - 1] + SEAM_SPAN) continue;
        hall->slab_starts[hall->slab_count++] = end;
    }
    hall->slab_starts[hall->slab_count] = zone->plane_count;
}

Findings mix_hall(World *world, Zone *zone) {
    if (zone->ordered_count < zone->count) order_joined_cells(world, zone);
    if (!zone->plane_starts) find_planes(world, zone);
    Hall hall = {.world = world, .zone = zone};
    cut_into_slabs(&hall, workers_threads_for(world->workers, zone->count, LEAST_CELLS_FOR_A_THREAD));
    if (hall.slab_count > 1) hall.flows = books_lend_flows(&world->books, zone->plane_count);
    workers_run(world->workers, hall.slab_count - 1, mix_seam, &hall, hall.slab_count - 1);
    workers_run(world->workers, hall.slab_count, mix_slab, &hall, hall.slab_count);
    if (hall.flows) books_collect_flows(&world->books, zone->plane_count);
    Findings findings = {0};
    for (uint32_t slab = 0; slab < hall.slab_count; slab++) add_findings(&findings, hall.findings[slab]);
    return findings;
}
