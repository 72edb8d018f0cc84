#include "common/world/rules.h"

#include "common/world/waiting_heat.h"
#include "common/world/world.h"

const char *const rule_names[RULE_COUNT] = {"heat", "phase_change", "fire", "damage"};

void world_wake_all(World *world) {
    sleepers_clear(&world->sleepers);
    for (uint32_t i = 0; i < world->zones.sealed.count; i++)
        if (world->zones.sealed.items[i].count) zone_wake(world, &world->zones.sealed.items[i]);
    for (uint32_t i = 0; i < world->pipes.count; i++) end_changed(world, end_of_pipe(world, i));
    Things *things = &world->things;
    FOR_EACH_LISTED (thing, things, &things->with_atmosphere) thing_atmosphere_changed(world, thing);
    for (uint32_t word = 0; word < things->idle.count; word++) things->idle.items[word] = 0;
}

static void put_out_fires(World *world) {
    for (AtmosphereId id = 0; id < world->atmospheres.count; id++) {
        if (!(world->atmospheres.traits[id] & ATMOSPHERE_ALIGHT)) continue;
        world->atmospheres.traits[id] &= (uint8_t)~ATMOSPHERE_ALIGHT;
        if (world->cells[id].place != NO_ID) place_mark(world, world->cells[id].place);
    }
    for (uint32_t i = 0; i < world->zones.sealed.count; i++)
        world->zones.sealed.items[i].traits &= (uint8_t)~ATMOSPHERE_ALIGHT;
    world->sparked_cells.count = 0;
}

void world_set_rule(World *world, Rule rule, bool on) {
    assert(run_simulation(world) && !world->ticking);
    if (world->rules.is_on[rule] == on) return;
    world->rules.is_on[rule] = on;
    if (rule == RULE_FIRE && !on) put_out_fires(world);
    if (rule == RULE_HEAT && !on) spread_all_waiting_heat(world);
    world_wake_all(world); // which also marks every network and vessel as changed
}
