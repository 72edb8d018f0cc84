#include "common/things/idling.h"

#include "common/world/world.h"

// Returns false if this atmosphere can change without notifying its watchers, so the thing must keep ticking.
// Otherwise `watchers` is the list to register in, or NULL if there is no need.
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
    IdList *watchers[WATCHED_ENDS];
    if (thing->rocket != NO_ID) return; // its ends would not stay the same
    if (!find_watchers(world, thing, first, &watchers[0]) || !find_watchers(world, thing, second, &watchers[1])) return;
    for (unsigned end = 0; end < WATCHED_ENDS; end++)
        if (watchers[end]) watch_end(thing, end, watchers[end]);
    idle_pool_slot(&world->things, thing->pool_slot);
}

bool thing_runs_or_idles(World *world, Thing *thing) {
    if (thing_is_running(thing)) return true;
    idle_pool_slot(&world->things, thing->pool_slot);
    return false;
}
