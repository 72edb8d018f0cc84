// A cell is indoors if a flood fill from it, stopping at every structure, ends before it has reached more than
// MAX_UNNAMED_INDOOR_CELLS cells outside named rooms.
//
// The fill goes a block at a time, spreading through all 64 cells at once with shifts of their masks. It also crosses
// space where the world has no block, so it keeps its own record of each block, a Visit. A Survey is a series of fills
// on unchanged geometry. Each fill answers for every cell that it reached, and a later fill stops as soon as it meets
// a cell that is known to be outdoors.
#include "common/world/indoors.h"

// The cells on the low side of a block, for each axis, and the distance between neighbours' slots.
static const uint64_t low_side[3] = {0x1111111111111111U, 0x000F000F000F000FU, 0x000000000000FFFFU};
static const unsigned strides[3] = {1, 4, 16};
static const Block empty_block;

typedef struct {
    Coord origin;
    const Block *block;        // empty_block where the world has none
    uint64_t reached, waiting; // by the present fill
    uint64_t known, outdoors;  // from earlier fills
} Visit;

typedef struct Survey {
    const Grid *grid;
    LIST(Visit) visits;
    IdMap by_origin;
    IdList queue, reached;
    int unnamed;             // of the cells reached
    uint64_t geometry_edits; // World.geometry_edits when it was kept as World.enclosure
    uint32_t empty_visits;
    bool past_limit;
} Survey;

static uint32_t visit_at(Survey *survey, Coord at) {
    uint32_t index = id_map_get(&survey->by_origin, block_key(at));
    if (index < survey->visits.count) return index;
    const Place place = grid_find(survey->grid, at);
    const Block *block = place == NO_ID ? &empty_block : place_block(survey->grid, place);
    survey->empty_visits += place == NO_ID;
    index = survey->visits.count;
    list_push(&survey->visits, (Visit){.origin = block_origin(at), .block = block});
    id_map_put(&survey->by_origin, block_key(at), index);
    return index;
}

static uint64_t spread(const Block *block, uint64_t cells, uint64_t allowed) {
    for (uint64_t before = 0; cells != before;) {
        before = cells;
        for (int axis = 0; axis < 3; axis++) {
            const uint64_t joined = ~block->occupied[axis] & ~(low_side[axis] << 3 * strides[axis]);
            cells |= ((cells & joined) << strides[axis] | (cells >> strides[axis] & joined)) & allowed;
        }
    }
    return cells;
}

static void offer(Survey *survey, uint32_t index, uint64_t cells) {
    Visit *visit = &survey->visits.items[index];
    cells &= ~visit->reached;
    if (cells && !visit->waiting) list_push(&survey->queue, index);
    visit->waiting |= cells;
}

static void offer_to_neighbours(Survey *survey, Coord origin, const Block *block, uint64_t cells) {
    for (Face face = 0; face < (Face)FACE_COUNT; face++) {
        const unsigned axis = face / 2, span = 3 * strides[axis];
        const uint64_t leaving =
            face & 1 ? (cells & low_side[axis]) << span : (cells & ~block->occupied[axis]) >> span & low_side[axis];
        if (!leaving || crosses_into_space(origin.y + (face & 1 ? 0 : BLOCK_SIDE - 1), face)) continue;
        const uint32_t next = visit_at(survey, block_step(origin, face));
        offer(survey, next, face & 1 ? leaving & ~survey->visits.items[next].block->occupied[axis] : leaving);
    }
}

// Adds to what the last fill reached.
static bool continue_fill(Survey *survey, Coord from, bool only_indoors) {
    const uint32_t first = survey->queue.count;
    offer(survey, visit_at(survey, from), 1ULL << coord_slot(from));
    for (uint32_t next = first; next < survey->queue.count; next++) {
        Visit *visit = &survey->visits.items[survey->queue.items[next]];
        const Block *block = visit->block;
        const uint64_t allowed = block_clear_cells(block) & ~visit->reached & (only_indoors ? block->indoors : ~0ULL);
        const uint64_t cells = spread(block, visit->waiting & allowed, allowed);
        visit->waiting = 0;
        if (!cells) continue;
        if (!visit->reached) list_push(&survey->reached, survey->queue.items[next]);
        visit->reached |= cells;
        survey->unnamed += __builtin_popcountll(cells & ~block->in_room);
        if (!only_indoors && (survey->unnamed > MAX_UNNAMED_INDOOR_CELLS || cells & visit->outdoors)) return false;
        offer_to_neighbours(survey, visit->origin, block, cells);
    }
    return true;
}

// Fills from one cell, and returns true if the fill ends. With `only_indoors` it keeps to cells that are marked
// indoors, and always ends. The blocks that it reached are left in `reached`.
static bool fill(Survey *survey, Coord from, bool only_indoors) {
    for (uint32_t i = 0; i < survey->queue.count; i++) {
        Visit *visit = &survey->visits.items[survey->queue.items[i]];
        visit->reached = visit->waiting = 0;
    }
    survey->queue.count = survey->reached.count = 0;
    survey->unnamed = 0;
    return continue_fill(survey, from, only_indoors);
}

// Marks the cells of the last fill as indoors or not.
static void mark_reached(World *world, Survey *survey, bool indoors) {
    for (uint32_t i = 0; i < survey->reached.count; i++) {
        Visit *visit = &survey->visits.items[survey->reached.items[i]];
        const uint64_t flipped = visit->reached & (indoors ? ~visit->block->indoors : visit->block->indoors);
        if (!flipped) continue;
        const Place first = grid_make(&world->grid, visit->origin);
        Block *block = place_block(&world->grid, first);
        visit->block = block;
        block->indoors ^= flipped;
        mark_changed(&world->changes, CHANGED_GEOMETRY, first / BLOCK_CELLS);
        FOR_EACH_BIT (slot, flipped & ~block->present)
            if (indoors) clone_global_atmosphere(world, first + (Place)slot, NULL);
        if (!world->loading)
            FOR_EACH_BIT (slot, flipped) zones_invalidate_around(world, first + (Place)slot);
    }
}

static void forget_visits(Survey *survey) {
    id_map_free(&survey->by_origin);
    survey->visits.count = survey->queue.count = survey->reached.count = survey->empty_visits = 0;
}

static void remember_fill(Survey *survey, bool indoors) {
    for (uint32_t i = 0; i < survey->reached.count; i++) {
        Visit *visit = &survey->visits.items[survey->reached.items[i]];
        visit->known |= visit->reached;
        if (!indoors) visit->outdoors |= visit->reached;
    }
}

static void classify(World *world, Survey *survey, Coord at) {
    // Bounds memory: each lone structure outdoors leaves some twenty visits to blocks that do not exist.
    if (survey->empty_visits > 4 * world->grid.blocks.count + 4096) forget_visits(survey);
    const uint64_t bit = 1ULL << coord_slot(at);
    const uint32_t start = visit_at(survey, at);
    if (!(survey->visits.items[start].known & bit)) {
        bool indoors = fill(survey, at, false);
        uint64_t missing = 0;
        for (uint32_t i = 0; i < survey->reached.count; i++) {
            const Visit *visit = &survey->visits.items[survey->reached.items[i]];
            missing += (uint64_t)__builtin_popcountll(visit->reached & ~visit->block->present);
        }
        if (indoors && missing && !cells_check_limit(world, missing, NULL, NULL)) {
            survey->past_limit = true;
            indoors = false;
        }
        remember_fill(survey, indoors);
        if (indoors) mark_reached(world, survey, true);
    }
    const Visit *visit = &survey->visits.items[start];
    if (visit->outdoors & visit->block->indoors & bit && fill(survey, at, true)) mark_reached(world, survey, false);
}

static void survey_free(Survey *survey) {
    id_map_free(&survey->by_origin);
    list_free(&survey->visits);
    list_free(&survey->queue);
    list_free(&survey->reached);
}

bool indoors_survey(World *world) {
    Survey survey = {.grid = &world->grid};
    for (uint32_t index = 0, count = world->grid.blocks.count; index < count && !survey.past_limit; index++) {
        const Block *block = world->grid.blocks.items[index];
        uint64_t left = block_clear_cells(block) & ~block->indoors;
        while (left) {
            classify(world, &survey, block_coord(block, (uint64_t)__builtin_ctzll(left)));
            const uint32_t visit = visit_at(&survey, block->origin);
            left &= (left - 1) & ~survey.visits.items[visit].known & ~block->indoors;
        }
        // Rock and frames can enclose a hollow that no block of the world covers.
        for (Face face = 0; ~block_clear_cells(block) && face < (Face)FACE_COUNT; face++)
            if (block->neighbours[face] == NO_ID) classify(world, &survey, block_step(block->origin, face));
    }
    survey_free(&survey);
    return !survey.past_limit;
}

void indoors_update(World *world) {
    assert(run_simulation(world));
    if (!world->indoors_seeds.count) return;
    indoors_forget_enclosure(world);
    Survey survey = {.grid = &world->grid};
    for (uint32_t i = 0; i < world->indoors_seeds.count; i++) classify(world, &survey, world->indoors_seeds.items[i]);
    world->indoors_seeds.count = 0;
    survey_free(&survey);
}

// Each fill answers for every cell that it reaches, so no cell is filled from twice.
static bool is_enclosed(Survey *survey, Coord at) {
    const uint64_t bit = 1ULL << coord_slot(at);
    const uint32_t start = visit_at(survey, at);
    if (!(survey->visits.items[start].known & bit)) remember_fill(survey, fill(survey, at, false));
    const Visit *visit = &survey->visits.items[start];
    return visit->known & ~visit->outdoors & bit;
}

bool indoors_is_current(const World *world) {
    Survey survey = {.grid = &world->grid};
    bool agrees = true;
    for (uint32_t index = 0; agrees && index < world->grid.blocks.count; index++) {
        const Block *block = world->grid.blocks.items[index];
        FOR_EACH_BIT (slot, block->present | block->in_room)
            agrees &= is_enclosed(&survey, block_coord(block, slot)) == (block->indoors >> slot & 1);
    }
    survey_free(&survey);
    return agrees;
}

void indoors_forget_enclosure(World *world) {
    if (world->enclosure) survey_free(world->enclosure);
    free(world->enclosure);
    world->enclosure = NULL;
}

// Frames are often removed one after another, and filling a whole hall for each would be slow. So if this is the only
// edit since the last call, the last fill is continued from this cell. If that still ends, this cell is enclosed.
bool indoors_encloses_freed(World *world, Place place) {
    if (!(block_clear_cells(place_block(&world->grid, place)) & place_bit(place))) return false;
    const Coord at = place_coord(&world->grid, place);
    const bool can_continue = world->enclosure && world->enclosure->geometry_edits + 1 == world->geometry_edits;
    if (!can_continue || !continue_fill(world->enclosure, at, false)) {
        indoors_forget_enclosure(world);
        world->enclosure = allocate_zeroed(1, sizeof(Survey));
        world->enclosure->grid = &world->grid;
        if (!fill(world->enclosure, at, false)) {
            indoors_forget_enclosure(world);
            return false;
        }
    }
    world->enclosure->geometry_edits = world->geometry_edits;
    return true;
}
