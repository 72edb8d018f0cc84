#include "common/things/idling.h"

#include "common/world/world.h"

enum { SLOTS_PER_WORD = 64, ENDS = 2, FETCHED_AHEAD = 8 };

static uint64_t *word_of(const Things *things, uint32_t slot) { return &things->idle.items[slot / SLOTS_PER_WORD]; }
static uint64_t bit_of(uint32_t slot) { return 1ULL << slot % SLOTS_PER_WORD; }

// False if the end may change unheard. Otherwise gives the list that hears of it, or NULL if none is needed.
static bool find_watchers(World *world, const Thing *thing, End end, IdList **watchers) {
    *watchers = NULL;
    if (holder_kind(end.holder) == HOLDER_PIPE) {
        PipeNetwork *network = &world->pipes.items[holder_index(end.holder)];
        *watchers = &network->watchers;
        return !network->needs_clean_up;
    }
    if (end.atmosphere == NO_ID || end.atmosphere == thing->atmosphere) return true;
    Zone *zone = sleeping_zone_of(&world->zones, end.atmosphere);
    if (zone) *watchers = &zone->watchers;
    return zone;
}

void thing_try_idling(World *world, Thing *thing, End first, End second) {
    IdList *watchers[ENDS];
    if (thing->rocket != NO_ID) return; // its ends would not stay the same
    if (!find_watchers(world, thing, first, &watchers[0]) || !find_watchers(world, thing, second, &watchers[1])) return;
    for (uint32_t end = 0; end < ENDS; end++) {
        if (!watchers[end] || thing->watching >> end & 1) continue;
        thing->watching |= (uint8_t)(1U << end);
        list_push(watchers[end], thing->index * ENDS + end);
    }
    *word_of(&world->things, thing->pool_slot) |= bit_of(thing->pool_slot);
}

bool thing_runs_or_idles(World *world, Thing *thing) {
    if (thing_is_running(thing)) return true;
    *word_of(&world->things, thing->pool_slot) |= bit_of(thing->pool_slot);
    return false;
}

void wake_pool_slot(Things *things, uint32_t pool_slot) {
    if (pool_slot / SLOTS_PER_WORD < things->idle.count) *word_of(things, pool_slot) &= ~bit_of(pool_slot);
}

// A watcher may since have moved or been removed. Waking whatever now has its index does no harm.
void wake_watchers(Things *things, IdList *watchers) {
    for (uint32_t i = 0; i < watchers->count; i++) {
        Thing *thing = thing_at(things, watchers->items[i] / ENDS);
        thing->watching &= (uint8_t) ~(1U << watchers->items[i] % ENDS);
        wake_pool_slot(things, thing->pool_slot);
    }
    watchers->count = 0;
}
