#include "server/storage/retention.h"

uint32_t checkpoint_to_forget(const Checkpoints *checkpoints, uint64_t budget_bytes) {
    if (checkpoints->count <= 2) return NO_ID;
    const Checkpoint *all = checkpoints->items;
    const uint32_t older = checkpoints->count - 2;
    const uint64_t journal_bytes = all[older].journal_bytes - all[0].journal_bytes;
    uint64_t bytes = journal_bytes;
    for (uint32_t i = 0; i < older; i++) bytes += all[i].bytes;
    if (journal_bytes > budget_bytes / 2 || (bytes > budget_bytes && older == 1)) return 0;
    if (bytes <= budget_bytes && checkpoints->count <= MOST_CHECKPOINTS) return NO_ID;

    // Closing the smallest gap keeps them evenly spread, so that dropping the oldest loses little.
    uint32_t best = 1;
    for (uint32_t i = 2; i < older; i++)
        if (all[i + 1].journal_bytes - all[i - 1].journal_bytes <
            all[best + 1].journal_bytes - all[best - 1].journal_bytes)
            best = i;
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
            *oldest_tick = checkpoints.items[0].tick;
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
