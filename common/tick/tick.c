#include "common/tick/tick.h"

#include "common/mixing/mixing.h"
#include "common/things/idling.h"
#include "common/things/power.h"
#include "common/things/rocket.h"
#include "common/world/indoors.h"

enum { SLOTS_PER_WORD = 64, FETCHED_AHEAD = 8 };
static uint64_t *word_of(const Things *things, uint32_t slot) { return &things->idle.items[slot / SLOTS_PER_WORD]; }
static uint64_t bit_of(uint32_t slot) { return 1ULL << slot % SLOTS_PER_WORD; }

void thing_atmosphere_tick(World *world) {
    Things *things = &world->things;
    const IdList *members = &world->pool.members;
    while (things->idle.count * SLOTS_PER_WORD < members->count) list_push(&things->idle, 0);
    for (uint32_t slot = 0; slot < members->count; slot++) {
        uint64_t *idle = word_of(things, slot);
        if (*idle & bit_of(slot)) {
            if (*idle == UINT64_MAX) slot |= SLOTS_PER_WORD - 1;
            continue;
        }
        const ThingType *type = thing_types[pool_item_kind(members->items[slot])];
        if (!type->tick) {
            *idle |= bit_of(slot);
            continue;
        }
        if (slot + FETCHED_AHEAD < members->count)
            __builtin_prefetch(thing_at(things, pool_item_index(members->items[slot + FETCHED_AHEAD])));
        Thing *thing = thing_at(things, pool_item_index(members->items[slot]));
        if (!thing->being_destroyed) type->tick(world, thing);
    }
}

static void run_chips(World *world) {
    const IdList *list = &world->things.with_chips_step;
    for (uint32_t i = 0; i < list->count; i++) {
        Thing *thing = thing_at(&world->things, list->items[i]);
        if (thing_type(thing)->run_chip) thing_type(thing)->run_chip(world, thing);
    }
    for (uint32_t i = 0; i < list->count; i++) {
        Thing *thing = thing_at(&world->things, list->items[i]);
        if (thing_type(thing)->after_chips) thing_type(thing)->after_chips(world, thing);
    }
}

static void begin_phase(World *world, TickPhase phase) {
    if (world->on_phase) world->on_phase(world->on_phase_context, phase);
}

void game_tick(World *world) {
    if (run_simulation(world)) {
        world->ticking = true;
        world->things.draws_are_current = false;
        begin_phase(world, PHASE_GEOMETRY);
        rockets_move(world);
        indoors_update(world);
        zones_update(world);
        begin_phase(world, PHASE_MIXING);
        mix_world(world);
        begin_phase(world, PHASE_THINGS);
        clean_up_networks(world);
        thing_atmosphere_tick(world);
        power_settle(world);
        begin_phase(world, PHASE_CHIPS);
        run_chips(world);
        begin_phase(world, PHASE_IDLE_CELLS);
        remove_idle_cells(world);
        books_close_tick(&world->books);
        begin_phase(world, PHASE_COUNT);
        world->ticking = false;
    }
    world->tick++;
}
