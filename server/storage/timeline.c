#include "server/storage/timeline.h"

#include "server/storage/sql.h"

#include <assert.h>

static const Checkpoint *oldest_of(const Checkpoints *checkpoints, uint32_t timeline) {
    for (uint32_t i = 0; i < checkpoints->count; i++)
        if (!checkpoints->items[i].damaged && checkpoints->items[i].timeline == timeline) return &checkpoints->items[i];
    return NULL;
}

static uint32_t newest_timeline(const Checkpoints *checkpoints) {
    for (uint32_t i = checkpoints->count; i > 0; i--)
        if (!checkpoints->items[i - 1].damaged) return checkpoints->items[i - 1].timeline;
    return 0;
}

Past past_of(const Checkpoints *checkpoints, uint32_t timeline) {
    Past past = {0};
    const Checkpoint *oldest =
        oldest_of(checkpoints, timeline == NEWEST_TIMELINE ? newest_timeline(checkpoints) : timeline);
    while (oldest) {
        if (!past.count || oldest->tick < past_first_tick(&past))
            list_push(&past, (Stretch){oldest->timeline, oldest->tick});
        const bool has_parent = oldest->is_fork && oldest->parent < oldest->timeline;
        oldest = has_parent ? oldest_of(checkpoints, oldest->parent) : NULL;
    }
    return past;
}

uint64_t past_first_tick(const Past *past) {
    assert(past->count);
    return past->items[past->count - 1].first_tick;
}

uint32_t past_timeline_at(const Past *past, uint64_t tick) {
    assert(past->count);
    uint32_t i = 0;
    while (i + 1 < past->count && tick < past->items[i].first_tick) i++;
    return past->items[i].timeline;
}

// A world that 0.1.0 made has no identity of its own, so the digest of its file stands in.
uint64_t timeline_identity(const Origin *origin, uint32_t timeline) {
    const uint64_t world = origin->identity ? origin->identity : origin->digest;
    return (uint64_t)sql_checksum(NUMBERS((int64_t)world, timeline), NULL, 0);
}
