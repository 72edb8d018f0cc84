// The cells are taken in runs of one group, whose turns share no member, so the kernel may take them all at once.
// Before a run, cells on the edge of the planet get their neighbours, and those on the edge of a room note what their
// neighbours hold. After it, the differences are booked.
#include "common/mixing/sweep.h"

// A member of a turn that is not in the acting cell's room. Its net change crosses the face between them.
typedef struct {
    AtmosphereId member;
    Holder from, to;
    Via via;
    Line common_before, rare_before;
} Crossing;

typedef struct {
    TurnRun run;
    FlowList *flows;
    uint32_t crossing_count;
    Crossing crossings[TURNS_PER_RUN * FACE_COUNT];
} Pending;

static void note_crossings(World *world, Pending *pending, AtmosphereId id, uint32_t links, uint8_t traits) {
    Grid *grid = &world->grid;
    const Cell *cell = &world->cells[id];
    const Holder own = holder_of_place(grid, cell->place);
    unsigned next_placeholder = cell->neighbour_count;
    FOR_EACH_BIT (face, cell->open_faces) {
        const Place next = place_step(grid, cell->place, (Face)face);
        AtmosphereId member = place_atmosphere(grid, next);
        const Holder other = member == NO_ID ? HOLDER_OUTDOORS : holder_of_place(grid, next);
        if (member == NO_ID) member = atmosphere_of_line(world->cells[links].neighbours[next_placeholder++]);
        if (other == own) continue;
        Crossing *crossing = &pending->crossings[pending->crossing_count++];
        crossing->member = member;
        crossing->from = own;
        crossing->to = other;
        crossing->via = via_face(grid, cell->place, (Face)face);
        crossing->common_before = world->atmospheres.common[member];
        if (traits & ATMOSPHERE_RARE) crossing->rare_before = world->atmospheres.rare[member];
    }
}

static void book_crossing(const World *world, FlowList *flows, const Crossing *crossing, uint8_t traits) {
    const Atmospheres *atmospheres = &world->atmospheres;
    Moved moved;
    moved.parts = traits & ATMOSPHERE_RARE;
    moved.amounts.common = atmospheres->common[crossing->member];
    line_add_scaled(&moved.amounts.common, &crossing->common_before, -1);
    if (moved.parts) {
        moved.amounts.rare = atmospheres->rare[crossing->member];
        line_add_scaled(&moved.amounts.rare, &crossing->rare_before, -1);
    }
    flows_add_move(flows, atmospheres, crossing->from, crossing->to, crossing->via, &moved);
}

static void level_wet_members(World *world, const TurnRun *run) {
    for (uint32_t turn = 0; turn < run->count; turn++) {
        const Cell *links = run->links[turn];
        if (links->neighbour_count)
            atmosphere_level_temperature(&world->atmospheres, atmosphere_of_line(run->acting[turn]));
        for (unsigned i = 0; i < links->neighbour_count; i++)
            atmosphere_level_temperature(&world->atmospheres, atmosphere_of_line(links->neighbours[i]));
    }
}

static void spread_fire(Atmospheres *atmospheres, const TurnRun *run) {
    for (uint32_t turn = 0; turn < run->count; turn++) {
        if (!(atmospheres->traits[atmosphere_of_line(run->acting[turn])] & ATMOSPHERE_BURNING)) continue;
        for (unsigned i = 0; i < run->links[turn]->neighbour_count; i++) {
            uint8_t *traits = &atmospheres->traits[atmosphere_of_line(run->links[turn]->neighbours[i])];
            if (!(*traits & ATMOSPHERE_PLACEHOLDER)) *traits |= ATMOSPHERE_SPARKED;
        }
    }
}

static void take_pending_turns(World *world, Pending *pending, uint8_t traits, Weather *weather) {
    const bool placeholders = weather && weather->next_placeholder;
    world->kernel->take_turns(&world->atmospheres, world->cells, &pending->run,
                              placeholders ? traits | ATMOSPHERE_PLACEHOLDER : traits);
    // Booked first, while each member's line holds all of the energy that the turn brought it.
    for (uint32_t i = 0; i < pending->crossing_count; i++)
        book_crossing(world, pending->flows, &pending->crossings[i], traits);
    if (traits & ATMOSPHERE_WET) level_wet_members(world, &pending->run);
    if (traits & ATMOSPHERE_BURNING) spread_fire(&world->atmospheres, &pending->run);
    if (placeholders) outdoors_collect_placeholders(world, weather);
}

static void prepare_turns(World *world, Pending *pending, unsigned special, uint8_t traits, Weather *weather) {
    TurnRun *run = &pending->run;
    uint32_t links[TURNS_PER_RUN];
    for (uint32_t turn = 0; turn < run->count; turn++) {
        const AtmosphereId id = atmosphere_of_line(run->acting[turn]);
        links[turn] = id;
        if (!(world->cells[id].flags & special)) continue;
        if (weather) links[turn] = outdoors_prepare_turn(world, weather, id, traits);
        if (world->cells[id].flags & CELL_BOUNDARY) note_crossings(world, pending, id, links[turn], traits);
    }
    // Only now, because creating a cell can move them all.
    for (uint32_t turn = 0; weather && turn < run->count; turn++) {
        run->links[turn] = &world->cells[links[turn]];
        run->neighbour_counts[turn] = run->links[turn]->neighbour_count;
    }
}

// Takes the cells at the front of the list that are of one group, and returns their flags together.
static unsigned gather_run(const Cell *cells, const AtmosphereId *ids, size_t count, TurnRun *run) {
    const uint8_t group = cells[ids[0]].group;
    uint8_t flags = 0;
    size_t turn = 0;
    for (count = count < TURNS_PER_RUN ? count : TURNS_PER_RUN; turn < count; turn++) {
        const Cell *cell = &cells[ids[turn]];
        if (cell->group != group) break;
        flags |= cell->flags;
        run->acting[turn] = offset_of_line(ids[turn]);
        run->links[turn] = cell;
        run->neighbour_counts[turn] = cell->neighbour_count;
    }
    run->count = (uint32_t)turn;
    return flags;
}

void sweep(World *world, CellSpan cells, CellSpan ahead, uint8_t traits, Weather *weather, FlowList *flows) {
    // A cell that is created during the sweep may be a small one.
    if (weather && world->grid.has_small_cells) traits |= ATMOSPHERE_SMALL;
    const unsigned special = weather ? CELL_BOUNDARY | CELL_FRONTIER | CELL_MET_PLACEHOLDER : CELL_BOUNDARY;
    Pending pending;
    pending.flows = flows;
    for (uint32_t next = 0; next < cells.count; next += pending.run.count) {
        const unsigned flags = gather_run(world->cells, cells.ids + next, cells.count - next, &pending.run);
        pending.run.ahead = (next + pending.run.count <= ahead.count ? ahead.ids : cells.ids) + next;
        pending.crossing_count = 0;
        if (flags & special) prepare_turns(world, &pending, special, traits, weather);
        take_pending_turns(world, &pending, traits, weather);
    }
}
