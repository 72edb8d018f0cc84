#include "common/mixing/sweep.h"

// A member of a turn that is not in the acting cell's room. Its net change crosses the face between them.
typedef struct {
    AtmosphereId member;
    Flow flow; // `moles` is what the member held before the turn
} Crossing;

typedef struct {
    TurnRun run;
    uint32_t crossing_count;
    Crossing crossings[TURNS_PER_RUN * FACE_COUNT];
} Pending;

static void note_crossings(World *world, Pending *pending, AtmosphereId id, uint32_t links) {
    Grid *grid = &world->grid;
    const Cell *cell = &world->cells[id];
    const Holder own = holder_of_place(grid, cell->place);
    unsigned next_placeholder = cell->neighbour_count;
    FOR_EACH_BIT (face, cell->open_faces) {
        const Place next = place_step(grid, cell->place, (Face)face);
        AtmosphereId member = place_atmosphere(grid, next);
        const Holder other = member == NO_ID ? HOLDER_OUTDOORS : holder_of_place(grid, next);
        if (member == NO_ID) member = world->cells[links].neighbours[next_placeholder++];
        if (other == own) continue;
        pending->crossings[pending->crossing_count++] = (Crossing){
            member,
            {own, other, via_face(grid, cell->place, (Face)face), atmosphere_gas_moles(&world->atmospheres, member)}};
    }
}

static void settle_wet_members(World *world, const TurnRun *run) {
    for (uint32_t turn = 0; turn < run->count; turn++) {
        const Cell *links = &world->cells[run->links[turn]];
        if (links->neighbour_count) atmosphere_settle_liquids(&world->atmospheres, run->acting[turn]);
        for (unsigned i = 0; i < links->neighbour_count; i++)
            atmosphere_settle_liquids(&world->atmospheres, links->neighbours[i]);
    }
}

static void take_pending_turns(World *world, Pending *pending, uint8_t traits, Weather *weather) {
    const bool placeholders = weather && weather->next_placeholder;
    world->kernel->take_turns(&world->atmospheres, world->cells, &pending->run,
                              placeholders ? traits | ATMOSPHERE_PLACEHOLDER : traits);
    if (traits & ATMOSPHERE_WET) settle_wet_members(world, &pending->run);
    for (uint32_t i = 0; i < pending->crossing_count; i++) {
        const Flow *flow = &pending->crossings[i].flow;
        const double after = atmosphere_gas_moles(&world->atmospheres, pending->crossings[i].member);
        book_flow(&world->books, flow->from, flow->to, flow->via, after - flow->moles);
    }
    if (placeholders) outdoors_collect_placeholders(world, weather);
}

void sweep(World *world, const AtmosphereId *cells, uint32_t count, uint8_t traits, Weather *weather) {
    // A cell that is created during the sweep may be a small one.
    if (weather && world->grid.has_small_cells) traits |= ATMOSPHERE_SMALL;
    const unsigned special = weather ? CELL_BOUNDARY | CELL_FRONTIER | CELL_MET_PLACEHOLDER : CELL_BOUNDARY;
    Pending pending;
    for (uint32_t next = 0; next < count;) {
        const uint32_t most = count - next < TURNS_PER_RUN ? count - next : TURNS_PER_RUN;
        const unsigned group = world->cells[cells[next]].group;
        uint32_t turns = 0;
        unsigned flags = 0;
        for (; turns < most; turns++) {
            const AtmosphereId id = cells[next + turns];
            if (world->cells[id].group != group) break;
            flags |= world->cells[id].flags;
            pending.run.acting[turns] = pending.run.links[turns] = id;
        }
        pending.run.count = turns;
        pending.crossing_count = 0;
        for (uint32_t turn = 0; flags & special && turn < turns; turn++) {
            const AtmosphereId id = pending.run.acting[turn];
            if (!(world->cells[id].flags & special)) continue;
            if (weather) pending.run.links[turn] = outdoors_prepare_turn(world, weather, id, traits);
            if (world->cells[id].flags & CELL_BOUNDARY) note_crossings(world, &pending, id, pending.run.links[turn]);
        }
        take_pending_turns(world, &pending, traits, weather);
        next += turns;
    }
}
