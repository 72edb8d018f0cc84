// Ticks only rise, but the clock can be set back. So the answer is the stored moment whose time is nearest below the
// one asked for, and the latest of those that share that time.
#include "server/storage/moment.h"

#include "server/storage/checkpoint_rows.h"
#include "server/storage/journal.h"

typedef struct {
    Moment moment;
    int64_t wanted_time, best_time, previous_row_time;
} Search;

static void offer(Search *search, int64_t unix_time, uint64_t tick) {
    Moment *moment = &search->moment;
    if (tick > moment->last_tick) moment->last_tick = tick;
    if (unix_time > search->wanted_time || unix_time < search->best_time) return;
    if (unix_time > search->best_time || tick > moment->tick_then) moment->tick_then = tick;
    search->best_time = unix_time;
    moment->reaches_back = true;
}

static bool offer_row(void *context, const JournalRow *row, bool intact) {
    Search *search = context;
    if (!intact) return true;
    offer(search, row->unix_time, row->tick);
    if (search->previous_row_time > search->wanted_time && row->unix_time <= search->wanted_time)
        search->moment.is_ambiguous = true;
    search->previous_row_time = row->unix_time;
    return true;
}

Moment moment_find(Database *database, int64_t unix_time) {
    Search search = {.wanted_time = unix_time, .best_time = INT64_MIN, .previous_row_time = INT64_MIN};
    Checkpoints checkpoints = {0};
    checkpoints_salvage(database, &checkpoints, NULL);
    int64_t newest_journal_id = 0;
    for (uint32_t i = 0; i < checkpoints.count; i++) {
        const Checkpoint *checkpoint = &checkpoints.items[i];
        if (checkpoint->damaged) continue;
        offer(&search, checkpoint->unix_time, checkpoint->tick);
        newest_journal_id = checkpoint->journal_id;
    }
    list_free(&checkpoints);
    // Damage to older rows must not hide the latest ticks.
    if (!journal_scan(database, 0, offer_row, &search, NULL))
        journal_scan(database, newest_journal_id, offer_row, &search, NULL);
    return search.moment;
}
