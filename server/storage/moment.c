// The clock can be set back. So the answer is the stored moment whose time is nearest below the one asked for, and the
// latest of those that share that time.
#include "server/storage/moment.h"

#include "server/storage/checkpoint_rows.h"
#include "server/storage/journal.h"

typedef struct {
    Moment moment;
    int64_t wanted_time, best_time, previous_row_time;
    Checkpoints checkpoints;
    uint32_t next_checkpoint;
    uint32_t newest_timeline, row_timeline;
} Search;

static void offer(Search *search, int64_t unix_time, uint32_t timeline, uint64_t tick) {
    Moment *moment = &search->moment;
    if (timeline == search->newest_timeline && tick > moment->last_tick) moment->last_tick = tick;
    if (unix_time > search->wanted_time || unix_time < search->best_time) return;
    const bool is_later =
        timeline == moment->timeline_then ? tick > moment->tick_then : timeline > moment->timeline_then;
    if (unix_time > search->best_time || is_later) {
        moment->timeline_then = timeline;
        moment->tick_then = tick;
    }
    search->best_time = unix_time;
    moment->reaches_back = true;
}

static bool offer_row(void *context, const JournalRow *row, bool intact) {
    Search *search = context;
    if (!intact) return true;
    for (; search->next_checkpoint < search->checkpoints.count; search->next_checkpoint++) {
        const Checkpoint *checkpoint = &search->checkpoints.items[search->next_checkpoint];
        if (checkpoint->damaged) continue;
        if (checkpoint->journal_id >= row->id) break;
        search->row_timeline = checkpoint->timeline;
    }
    offer(search, row->unix_time, search->row_timeline, row->tick);
    if (search->previous_row_time > search->wanted_time && row->unix_time <= search->wanted_time)
        search->moment.is_ambiguous = true;
    search->previous_row_time = row->unix_time;
    return true;
}

Moment moment_find(Database *database, int64_t unix_time) {
    Search search = {.wanted_time = unix_time, .best_time = INT64_MIN, .previous_row_time = INT64_MIN};
    database_begin_reading(database);
    checkpoints_salvage(database, &search.checkpoints, NULL);
    int64_t oldest_journal_id = 0, newest_journal_id = 0;
    bool has_newest = false;
    for (uint32_t i = search.checkpoints.count; i > 0; i--) {
        const Checkpoint *checkpoint = &search.checkpoints.items[i - 1];
        if (checkpoint->damaged) continue;
        if (!has_newest) {
            has_newest = true;
            search.newest_timeline = checkpoint->timeline;
            newest_journal_id = checkpoint->journal_id;
        }
        offer(&search, checkpoint->unix_time, checkpoint->timeline, checkpoint->tick);
        oldest_journal_id = checkpoint->journal_id;
    }
    // Damage to older rows must not hide the latest ticks.
    if (!journal_scan(database, oldest_journal_id, offer_row, &search, NULL))
        journal_scan(database, newest_journal_id, offer_row, &search, NULL);
    database_end_reading(database);
    list_free(&search.checkpoints);
    return search.moment;
}
