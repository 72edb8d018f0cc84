// An entry of a list of watchers is a thing's index times WATCHED_ENDS, plus which of its ends the list belongs to.
#include "common/world/watchers.h"

void watch_end(Thing *thing, unsigned end, IdList *watchers) {
    assert(end < WATCHED_ENDS);
    const uint8_t bit = (uint8_t)(1U << end);
    if (thing->watching & bit) return; // it was woken by something else, and is still in this list
    thing->watching |= bit;
    list_push(watchers, thing->index * WATCHED_ENDS + end);
}

// A watcher may since have been removed. Waking whatever now has its index only costs that thing one tick.
void wake_watchers(Things *things, IdList *watchers) {
    for (uint32_t i = 0; i < watchers->count; i++) {
        const uint32_t index = watchers->items[i] / WATCHED_ENDS;
        const unsigned end = watchers->items[i] % WATCHED_ENDS;
        assert(index < things->slots);
        Thing *thing = thing_at(things, index);
        thing->watching &= (uint8_t) ~(1U << end);
        wake_pool_slot(things, thing->pool_slot);
    }
    watchers->count = 0;
}
