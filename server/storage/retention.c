#include "server/storage/retention.h"

#include "server/storage/timeline.h"

#include <float.h>

// How much it would be missed. Ids count checkpoints, which are about equally much work apart, so this is the replay
// that its loss would add, as a share of how far back it is. Recent ticks then stay quick to reach, however long the
// server has run.
static double worth_of(const Checkpoints *checkpoints, uint32_t index, uint64_t budget_bytes) {
    const Checkpoint *before = &checkpoints->items[index - 1], *after = &checkpoints->items[index + 1];
    const int64_t newest_id = checkpoints->items[checkpoints->count - 1].id;
    // The journal is dropped one gap at a time, so a long gap is the last choice.
    const uint64_t gap_bytes = after->journal_bytes - before->journal_bytes;
    if (gap_bytes > budget_bytes / 8) return (double)newest_id + (double)gap_bytes;
    return (double)(after->id - before->id) / (double)(newest_id - after->id + 1);
}

uint32_t checkpoint_to_forget(const Checkpoints *checkpoints, uint64_t budget_bytes) {
    if (checkpoints->count <= 2) return NO_ID;
    const Checkpoint *all = checkpoints->items;
    const uint32_t older = checkpoints->count - 2;
    const uint64_t journal_bytes = all[older].journal_bytes - all[0].journal_bytes;
    if (journal_bytes > budget_bytes / 2) return 0;
    uint64_t bytes = journal_bytes;
    for (uint32_t i = 0; i < older; i++) bytes += all[i].bytes;
    uint32_t forks = 0;
    for (uint32_t i = 0; i < checkpoints->count; i++) forks += all[i].is_fork;
    if (bytes <= budget_bytes && checkpoints->count - forks <= MOST_CHECKPOINTS) return NO_ID;

    // No replay can get past a rewind without its fork, so a fork goes only as the oldest.
    uint32_t best = 0;
    double least_worth = DBL_MAX;
    for (uint32_t i = 1; i < older; i++) {
        const double worth = worth_of(checkpoints, i, budget_bytes);
        if (all[i].is_fork || worth >= least_worth) continue;
        best = i;
        least_worth = worth;
    }
    return best;
}

static uint32_t first_damaged(const Checkpoints *checkpoints) {
    for (uint32_t i = 0; i < checkpoints->count; i++)
        if (checkpoints->items[i].damaged) return i;
    return NO_ID;
}

bool history_trim(Database *database, uint64_t budget_bytes, uint64_t *oldest_tick, Error *error) {
    Checkpoints checkpoints = {0};
    bool trimmed = checkpoints_read(database, &checkpoints, error);
    while (trimmed && checkpoints.count) {
        uint32_t index = first_damaged(&checkpoints);
        if (index == NO_ID) index = checkpoint_to_forget(&checkpoints, budget_bytes);
        if (index == NO_ID) {
            Past past = past_of(&checkpoints, NEWEST_TIMELINE);
            *oldest_tick = past_first_tick(&past);
            list_free(&past);
            break;
        }
        Checkpoint *forgotten = &checkpoints.items[index];
        trimmed = checkpoint_forget(database, forgotten->id, error);
        checkpoints.count--;
        memmove(forgotten, forgotten + 1, (checkpoints.count - index) * sizeof *forgotten);
    }
    list_free(&checkpoints);
    return trimmed;
}
