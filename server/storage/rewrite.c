// History is only of use if it is unbroken. So the copy begins at the oldest sound checkpoint from which every row up
// to the present can be read, and takes those rows and the sound checkpoints among them. It always ends with a
// checkpoint of the present state, and so depends on nothing that was copied.
#include "server/storage/rewrite.h"

#include "server/storage/journal.h"
#include "server/storage/retention.h"

#include <unistd.h>

enum { LARGE_WORLD_ITEMS = 1 << 16 }; // cells and things: a checkpoint of some megabytes

typedef struct {
    Database *destination; // NULL to check the rows and not copy them
    int64_t last_id;
    JournalRow previous;
    bool has_damaged_mark;
    Error *error;
} RowCopy;

static bool copy_row(void *context, const JournalRow *row, bool intact) {
    RowCopy *copy = context;
    if (row->id != copy->previous.id + 1 || (!intact && row->command_bytes)) return false;
    // A damaged mark is replaced by one that says nothing new, so that the ids have no gap.
    JournalRow blank = journal_mark(row->id, copy->previous.tick);
    blank.unix_time = copy->previous.unix_time;
    const JournalRow *kept = intact ? row : &blank;
    if (copy->destination && !journal_append(copy->destination, kept, copy->error)) return false;
    copy->has_damaged_mark |= !intact;
    copy->previous = *kept;
    return row->id < copy->last_id;
}

// The rows after the checkpoint, up to `last_id`. Returns false unless all of them are there.
static bool copy_rows(Rewrite *rewrite, Database *destination, const Checkpoint *after, int64_t last_id, Error *error) {
    RowCopy copy = {.destination = destination,
                    .last_id = last_id,
                    .previous = {.id = after->journal_id, .unix_time = after->unix_time, .tick = after->tick},
                    .error = error};
    error_set(error, ERROR_STORAGE, NULL, "the journal changed while it was being copied");
    if (copy.previous.id < last_id) journal_scan(rewrite->source, copy.previous.id, copy_row, &copy, error);
    rewrite->left_damage_behind |= copy.has_damaged_mark;
    return copy.previous.id == last_id;
}

// Fills `kept`, newest first.
static void choose_checkpoints(Rewrite *rewrite, Checkpoints *kept) {
    Checkpoints all = {0};
    if (!checkpoints_salvage(rewrite->source, &all, NULL)) rewrite->left_damage_behind = true;
    int64_t unchecked_id = rewrite->journal_id;        // the rows after it can be read
    uint32_t timeline = rewrite->simulation->timeline; // only a sound fork leads to the one before
    for (uint32_t i = all.count; i > 0; i--) {
        const Checkpoint *checkpoint = &all.items[i - 1];
        const Simulation *present = rewrite->simulation;
        const bool is_later = checkpoint->journal_id > unchecked_id ||
                              (checkpoint->timeline == present->timeline && checkpoint->tick > present->world->tick);
        if (is_later && !checkpoint->damaged) continue;
        if (!checkpoint_verify(rewrite->source, checkpoint, NULL)) {
            rewrite->left_damage_behind = true;
            continue;
        }
        if (checkpoint->timeline != timeline || !copy_rows(rewrite, NULL, checkpoint, unchecked_id, NULL)) {
            rewrite->left_damage_behind = true;
            break;
        }
        unchecked_id = checkpoint->journal_id;
        if (checkpoint->is_fork) timeline--;
        list_push(kept, *checkpoint);
    }
    list_free(&all);
}

static bool copy_checkpoint(Database *source, Database *destination, const Checkpoint *checkpoint, Error *error) {
    Bytes part = {0};
    bool copied = true;
    for (uint32_t number = 0; copied && number < checkpoint->part_count; number++)
        copied = checkpoint_read_part(source, checkpoint->id, number, &part, error) &&
                 checkpoint_write_part(destination, checkpoint->id, number, &part, error);
    list_free(&part);
    return copied && checkpoint_seal(destination, checkpoint, error);
}

// Leaves the newest checkpoint that it copied in `rewrite->checkpoint`.
static bool copy_history(Rewrite *rewrite, Database *destination, Error *error) {
    database_begin_reading(rewrite->source);
    Checkpoints kept = {0};
    choose_checkpoints(rewrite, &kept);
    bool copied = true;
    if (kept.count) {
        const Checkpoint *oldest = &kept.items[kept.count - 1];
        rewrite->checkpoint = kept.items[0];
        copied = copy_rows(rewrite, destination, oldest, rewrite->journal_id, error);
    }
    for (uint32_t i = kept.count; copied && i > 0; i--)
        copied = copy_checkpoint(rewrite->source, destination, &kept.items[i - 1], error);
    list_free(&kept);
    database_end_reading(rewrite->source);
    return copied;
}

// The mark holds the last outcomes. It also lets an earlier checkpoint reach this tick, should the last be damaged.
static bool append_mark(Rewrite *rewrite, Database *destination, Error *error) {
    JournalRow mark = journal_mark(rewrite->journal_id + 1, rewrite->simulation->world->tick);
    mark.outcomes = rewrite->outcomes->items;
    mark.outcome_bytes = rewrite->outcomes->count;
    rewrite->journal_id = mark.id;
    rewrite->journal_bytes += journal_row_bytes(&mark);
    return journal_append(destination, &mark, error);
}

static bool fill(Rewrite *rewrite, Database *destination, Error *error) {
    if (rewrite->source && !(copy_history(rewrite, destination, error) && append_mark(rewrite, destination, error)))
        return false;
    if (!rewrite->checkpoint.id || rewrite->checkpoint.id != rewrite->current_checkpoint) {
        rewrite->checkpoint = (Checkpoint){.id = rewrite->checkpoint.id + 1,
                                           .journal_id = rewrite->journal_id,
                                           .journal_bytes = rewrite->journal_bytes};
        if (!checkpoint_write(destination, rewrite->simulation, &rewrite->checkpoint, error)) return false;
    }
    rewrite->origin.final_checkpoint = rewrite->checkpoint.id;
    // With no limit on its size, this is to find where history begins.
    if (!history_trim(destination, UINT64_MAX, &rewrite->oldest_tick, error)) return false;
    return origin_write(destination, &rewrite->origin, error) && database_finish_draft(destination, error);
}

bool rewrite_database(Rewrite *rewrite, const char *path, Error *error) {
    const World *world = rewrite->simulation->world;
    const bool is_large = world->cell_count + world->things.count > LARGE_WORLD_ITEMS;
    Database *destination = database_open(path, is_large ? DATABASE_LARGE_DRAFT : DATABASE_DRAFT, error);
    const bool written = destination && fill(rewrite, destination, error);
    database_close(destination);
    if (!written) unlink(path);
    return written;
}
