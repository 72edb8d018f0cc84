// A spark that cannot start a fire must not wake a zone, since every running heater makes one in each tick. So sparked
// cells are kept in a list of their own, from which their flags are cleared. A sparked network or vessel simply counts
// as changed. The sparks that a burning cell gives its neighbours are in mixing/sweep.c.
#include "common/thermo/fire.h"

#include "common/gas/fire.h"
#include "common/mixing/work.h"
#include "common/thermo/places.h"

void spark(World *world, End end) {
    if (!world->rules.fire || end.atmosphere == NO_ID) return;
    const AtmosphereId id = end.atmosphere;
    if (world->atmospheres.traits[id] & ATMOSPHERE_SPARKED) return;
    world->atmospheres.traits[id] |= ATMOSPHERE_SPARKED;
    if (holder_kind(end.holder) == HOLDER_PIPE || world->cells[id].place == NO_ID) {
        end_changed(world, end);
        return;
    }
    list_push(&world->sparked_cells, id);
    place_mark(world, world->cells[id].place);
    Zone *zone = sealed_zone_of(&world->zones, id);
    if (!zone) return;
    zone->traits |= ATMOSPHERE_SPARKED;
    if (fire_will_burn(&world->phases, &world->atmospheres, id)) zone_wake(world, zone);
}

double burn_share(World *world, End vessel, double share, Via via) {
    if (!world->rules.fire) return 0;
    Gas change;
    const FirePlan plan = fire_plan_share(&world->phases, &world->atmospheres, vessel.atmosphere, share, &change);
    if (!plan.changed) return 0;
    world->atmospheres.traits[vessel.atmosphere] |= ATMOSPHERE_BURNING;
    transfer_change_by(world, vessel, CAUSE_FIRE, plan.changed, &change, via);
    return change.energy_j;
}

// A furnace, a combustor or a generator is built to burn.
static bool burns_by_design(const World *world, Subject subject) {
    return subject.kind == SUBJECT_THING && subject_thing(world, subject)->type->traits & TRAIT(BURNER);
}

static void tell_of_fire(World *world, End end) {
    const Subject subject = subject_of_end(world, end);
    if (burns_by_design(world, subject) || !alarm_is_new(world, ALARM_FIRE, subject)) return;
    Text where = {0};
    append_place_words(world, end, &where);
    alarm_raise(world, ALARM_FIRE, subject, "a fire is burning in %s", where.items);
    list_free(&where);
}

// Sets the two flags for this tick, and returns whether either was set before.
static inline bool update_flags(World *world, AtmosphereId id, FirePlan plan) {
    uint8_t *traits = &world->atmospheres.traits[id];
    const bool was_alight = *traits & ATMOSPHERE_ALIGHT;
    *traits = (uint8_t)((*traits & ~ATMOSPHERE_ALIGHT) | (plan.changed ? ATMOSPHERE_BURNING : 0));
    return was_alight;
}

// Returns whether any of them burns.
static bool burn_cells(World *world, CellSpan cells) {
    bool any = false;
    Holder last_told = HOLDER_DISCARDED;
    for (uint32_t first = 0; first < cells.count; first += FIRES_PLANNED_TOGETHER) {
        const AtmosphereId *ids = cells.ids + first;
        const uint32_t left = cells.count - first,
                       count = left < FIRES_PLANNED_TOGETHER ? left : FIRES_PLANNED_TOGETHER;
        FirePlan plans[FIRES_PLANNED_TOGETHER];
        Gas changes[FIRES_PLANNED_TOGETHER];
        fire_plan(&world->phases, &world->atmospheres, ids, count, plans, changes);
        for (uint32_t i = 0; i < count; i++) {
            const bool was_alight = update_flags(world, ids[i], plans[i]);
            if (was_alight && !plans[i].changed) place_mark(world, world->cells[ids[i]].place);
            if (!plans[i].changed) continue;
            any = true;
            const End end = end_of_cell(world, ids[i]);
            transfer_change_by(world, end, CAUSE_FIRE, plans[i].changed, &changes[i], VIA_NOTHING);
            if (!plans[i].is_serious || end.holder == last_told) continue;
            tell_of_fire(world, end);
            last_told = end.holder;
        }
    }
    return any;
}

static void burn_zones(World *world) {
    for (uint32_t i = 0; i < world->zones.awake.count; i++) {
        Zone *zone = &world->zones.sealed.items[world->zones.awake.items[i]];
        if (!zone->count || !(zone_work(world, zone) & WORK_FIRE)) continue;
        const bool burns = burn_cells(world, cells_of_zone(zone));
        zone->traits = (uint8_t)((zone->traits & ~ATMOSPHERE_ALIGHT) | (burns ? ATMOSPHERE_BURNING : 0));
    }
}

static void burn_exposed_cells(World *world) {
    if (!exposed_cells_may_need(world, WORK_FIRE)) return;
    const bool gases_could_burn = fire_is_possible(world->atmospheres.known_gases);
    for (int group = 0; group < GROUP_COUNT; group++) {
        const CellSpan cells = cells_of_list(&world->zones.exposed[group]);
        const uint8_t traits = cells_traits(world, cells);
        if (!cells.count || !(gases_could_burn || traits & (ATMOSPHERE_WET | ATMOSPHERE_ALIGHT))) continue;
        cells_prepare(world, cells, traits);
        if (traits & ATMOSPHERE_ALIGHT || cells_work(world, cells, traits) & WORK_FIRE) burn_cells(world, cells);
    }
}

// An entry may be a cell that has since been removed.
static void clear_idle_sparks(World *world) {
    for (uint32_t i = 0; i < world->sparked_cells.count; i++) {
        const AtmosphereId id = world->sparked_cells.items[i];
        if (world->cells[id].place == NO_ID) continue;
        world->atmospheres.traits[id] &= (uint8_t)~ATMOSPHERE_SPARKED;
        place_mark(world, world->cells[id].place);
        Zone *zone = sealed_zone_of(&world->zones, id);
        if (zone) zone->traits &= (uint8_t)~ATMOSPHERE_SPARKED;
    }
    world->sparked_cells.count = 0;
}

static inline void burn_enclosed(World *world, End end) {
    FirePlan plan;
    Gas change;
    fire_plan(&world->phases, &world->atmospheres, &end.atmosphere, 1, &plan, &change);
    const bool was_alight = update_flags(world, end.atmosphere, plan);
    if (plan.changed) {
        transfer_change_by(world, end, CAUSE_FIRE, plan.changed, &change, VIA_NOTHING);
        if (plan.is_serious) tell_of_fire(world, end);
    } else if (was_alight) {
        end_changed(world, end);
    }
}

void burn(World *world) {
    if (!world->rules.fire) return;
    burn_zones(world);
    burn_exposed_cells(world);
    clear_idle_sparks(world);
    for (uint32_t i = 0; i < world->unclean_pipes.count; i++) {
        const uint32_t pipe = world->unclean_pipes.items[i];
        // Not end_of_pipe, as a network that has lost its last piece must still lose its flags.
        burn_enclosed(world, (End){world->pipes.items[pipe].atmosphere, holder(HOLDER_PIPE, pipe)});
    }
    const IdList *vessels = changed_vessels(world);
    for (uint32_t i = 0; i < vessels->count; i++)
        burn_enclosed(world, thing_end(world, thing_at(&world->things, vessels->items[i])));
}
