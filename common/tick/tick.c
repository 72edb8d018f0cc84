// One tick, with its steps numbered as in docs/rules.md.
#include "common/tick/tick.h"

#include "common/alarms/survey.h"
#include "common/mixing/mixing.h"
#include "common/mixing/outdoors.h"
#include "common/thermo/breaking.h"
#include "common/thermo/fire.h"
#include "common/thermo/heat.h"
#include "common/thermo/ice.h"
#include "common/thermo/phase.h"
#include "common/thermo/pipe_damage.h"
#include "common/thermo/wall_damage.h"
#include "common/things/power.h"
#include "common/things/rocket.h"
#include "common/tick/validate.h"
#include "common/world/empty_blocks.h"
#include "common/world/gathering.h"
#include "common/world/indoors.h"
#include "common/world/waiting_heat.h"
#include "common/world/watchers.h"

enum { FETCHED_AHEAD = 8 };

void thing_atmosphere_tick(World *world) {
    assert(run_simulation(world));
    Things *things = &world->things;
    const IdList *members = &world->pool.members;
    while (things->idle.count * POOL_SLOTS_PER_WORD < members->count) list_push(&things->idle, 0);
    for (uint32_t slot = next_busy_slot(things, 0); slot < members->count; slot = next_busy_slot(things, slot + 1)) {
        const ThingType *type = world->types.rows[pool_item_kind(members->items[slot])];
        if (!type->tick) {
            idle_pool_slot(things, slot);
            continue;
        }
        if (slot + FETCHED_AHEAD < members->count)
            __builtin_prefetch(thing_at(things, pool_item_index(members->items[slot + FETCHED_AHEAD])));
        Thing *thing = thing_at(things, pool_item_index(members->items[slot]));
        if (!thing->being_destroyed) type->tick(world, thing);
    }
}

// The list is by age, and so is the pool until a removal moves its last thing into the gap.
static bool early_steps_are_in_pool_order(const Things *things) {
    uint32_t last_slot = 0;
    FOR_EACH_LISTED (thing, things, &things->with_early_step) {
        if (thing->pool_slot < last_slot) return false;
        last_slot = thing->pool_slot;
    }
    return true;
}

static void act_before_mixing(World *world) {
    Things *things = &world->things;
    if (early_steps_are_in_pool_order(things)) {
        FOR_EACH_LISTED (thing, things, &things->with_early_step) thing->type->before_mixing(world, thing);
        return;
    }
    for (uint32_t slot = 0; slot < world->pool.members.count; slot++) {
        const ThingType *type = pool_type_at(world, slot);
        if (type->before_mixing) type->before_mixing(world, pool_thing_at(world, slot));
    }
}

static void run_logic_and_chips(World *world) {
    Things *things = &world->things;
    FOR_EACH_LISTED (unit, things, &things->with_logic_step) {
        things->acting_unit = unit;
        unit->type->act(world, unit);
    }
    things->acting_unit = NULL;
    FOR_EACH_LISTED (thing, things, &things->with_chips_step) {
        if (thing->type->run_chip) thing->type->run_chip(world, thing);
    }
    FOR_EACH_LISTED (thing, things, &things->with_chips_step) {
        if (thing->type->after_chips) thing->type->after_chips(world, thing);
    }
}

static void begin_phase(World *world, TickPhase phase) {
    if (world->on_phase) world->on_phase(world->on_phase_context, phase);
}

static void simulate(World *world) {
    world->ticking = true;
    world->things.draws_are_current = false;

    begin_phase(world, PHASE_GEOMETRY);
    rockets_move(world);   // 1
    indoors_update(world); // 2
    zones_update(world);
    alarms_survey(world);
    if (sky_moves(&world->sky)) sky_set_time(world, world->tick + 1); // 2a
    act_before_mixing(world);                                         // 2b

    begin_phase(world, PHASE_MIXING);
    mix_world(world); // 3

    begin_phase(world, PHASE_THERMO);
    harm_walls(world);              // 4a
    burn(world);                    // 4b
    exchange_all_heat(world);       // 4c
    change_phases_and_clean(world); // 4d, 4e and 4f

    begin_phase(world, PHASE_THINGS);
    thing_atmosphere_tick(world); // 5
    give_waste_heat(world);
    melt_ice(world);
    spread_due_waiting_heat(world);
    harm_pipes_and_tanks(world); // 5a
    remove_broken_things(world);
    power_settle(world); // 6

    begin_phase(world, PHASE_CHIPS);
    run_logic_and_chips(world); // 7

    begin_phase(world, PHASE_IDLE_CELLS);
    remove_idle_cells(world); // 8
    books_close_tick(&world->books);
    books_audit(world);

    begin_phase(world, PHASE_COUNT);
    world->ticking = false;
    sleepers_prune(world);
    empty_blocks_release_if_due(world);
}

void game_tick(World *world) {
    assert(!world->loading && !world->ticking);
    if (run_simulation(world)) simulate(world);
    world->tick++;
#ifdef ATMOS_CHECK_TICKS
    if (run_simulation(world)) world_assert_sound(world);
#endif
}
