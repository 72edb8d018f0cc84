#include "proto/recency.h"

#include <assert.h>

void recency_touch(Recency *recency, uint32_t id, uint64_t seq) {
    assert(seq > 0);
    if (!recency->links.count) recency->newest = NO_ID;
    while (recency->links.count <= id) list_push(&recency->links, (RecencyLink){0, NO_ID, NO_ID});
    RecencyLink *links = recency->links.items, *link = &links[id];
    assert(recency->newest == NO_ID || links[recency->newest].seq <= seq);
    link->seq = seq;
    if (recency->newest == id) return;
    if (link->older != NO_ID) links[link->older].newer = link->newer;
    if (link->newer != NO_ID) links[link->newer].older = link->older;
    link->older = recency->newest;
    link->newer = NO_ID;
    if (recency->newest != NO_ID) links[recency->newest].newer = id;
    recency->newest = id;
}
