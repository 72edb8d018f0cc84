// None of these three steps lets one atmosphere affect another, so each zone, network or vessel goes through all three
// in one visit. Only those that have changed since their last visit get one.
#include "common/thermo/phase.h"

#include "common/gas/fire.h"
#include "common/mixing/traces.h"
#include "common/mixing/work.h"
#include "common/thermo/ice.h"
#include "common/thermo/places.h"

SpeciesSet frozen_species(const World *world, AtmosphereId id) {
    return world->rules.phase_change ? phase_frozen(&world->phases, &world->atmospheres, id) : 0;
}

static void change_cells(World *world, CellSpan cells) {
    for (uint32_t i = 0; i < cells.count; i++) {
        const AtmosphereId id = cells.ids[i];
        Gas change;
        const SpeciesSet changed = phase_plan(&world->phases, &world->atmospheres, id, &change);
        if (changed) transfer_change_by(world, end_of_cell(world, id), CAUSE_PHASE, changed, &change, VIA_NOTHING);
        const SpeciesSet frozen = frozen_species(world, id);
        if (frozen) ice_freeze_cell(world, id, frozen);
    }
}

// Returns whether the zone stays awake.
static bool visit_zone(World *world, Zone *zone) {
    if (!zone->count) return false;
    const uint8_t work = zone_work(world, zone);
    if (work & WORK_PHASE) change_cells(world, cells_of_zone(zone));
    if (work & (WORK_PHASE | WORK_TRACES)) discard_traces_of_cells(world, cells_of_zone(zone), zone->traits);
    return !zone->is_still;
}

static void visit_zones(World *world) {
    IdList *awake = &world->zones.awake;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < awake->count; i++) {
        Zone *zone = &world->zones.sealed.items[awake->items[i]];
        zone->awake = visit_zone(world, zone);
        if (zone->awake) awake->items[kept++] = awake->items[i];
    }
    awake->count = kept;
}

static void visit_exposed_cells(World *world) {
    if (!exposed_cells_may_need(world, WORK_PHASE | WORK_TRACES)) return;
    for (int group = 0; group < GROUP_COUNT; group++) {
        const CellSpan cells = cells_of_list(&world->zones.exposed[group]);
        if (!cells.count) continue;
        uint8_t traits = cells_traits(world, cells);
        cells_prepare(world, cells, traits);
        const uint8_t work = cells_work(world, cells, traits);
        if (work & WORK_PHASE) {
            change_cells(world, cells);
            traits = cells_traits(world, cells);
        }
        if (work & (WORK_PHASE | WORK_TRACES)) discard_traces_of_cells(world, cells, traits);
    }
}

// Returns whether anything changed.
static inline bool change_enclosed(World *world, End end) {
    Gas change;
    const SpeciesSet changed =
        world->rules.phase_change ? phase_plan(&world->phases, &world->atmospheres, end.atmosphere, &change) : 0;
    if (changed) transfer_change_by(world, end, CAUSE_PHASE, changed, &change, VIA_NOTHING);
    return changed;
}

// Step 4b is behind it, but it may be burning, or have been heated since until it lights itself.
static inline bool needs_next_burn(const World *world, AtmosphereId id) {
    if (!world->rules.fire) return false;
    return world->atmospheres.traits[id] & ATMOSPHERE_ALIGHT || fire_will_burn(&world->phases, &world->atmospheres, id);
}

// These two return whether it needs a visit in the next tick too.
static bool visit_network(World *world, End end) {
    if (end.atmosphere == NO_ID) return false;
    const bool changed = change_enclosed(world, end);
    return discard_traces_of_network(world, end) || changed || needs_next_burn(world, end.atmosphere);
}

static bool visit_vessel(World *world, const Thing *vessel) {
    const End end = thing_end(world, vessel);
    const bool changed = change_enclosed(world, end);
    const bool had_traces = !(vessel->type->traits & TRAIT(CABIN)) && discard_traces_of_vessel(world, end);
    return had_traces || changed || needs_next_burn(world, end.atmosphere);
}

static void visit_networks(World *world) {
    IdList *pipes = &world->unclean_pipes;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pipes->count; i++) {
        const uint32_t pipe = pipes->items[i];
        assert(world->pipes.items[pipe].needs_clean_up);
        if (visit_network(world, end_of_pipe(world, pipe)))
            pipes->items[kept++] = pipe;
        else
            world->pipes.items[pipe].needs_clean_up = false;
    }
    pipes->count = kept;
}

static void visit_vessels(World *world) {
    const uint32_t count = changed_vessels(world)->count;
    IdList *vessels = &world->things.unclean;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        Thing *vessel = thing_at(&world->things, vessels->items[i]);
        vessel->needs_clean_up = visit_vessel(world, vessel);
        if (vessel->needs_clean_up) vessels->items[kept++] = vessel->index;
    }
    vessels->count = kept;
}

void change_phases_and_clean(World *world) {
    visit_zones(world);
    visit_exposed_cells(world);
    visit_networks(world);
    visit_vessels(world);
}
