// `run` is called from a timer and whenever the writer finishes. This file has, in order: what follows each finished
// task, how each task starts, and the choice between them.
#include "server/storage/store_loop.h"

#include "common/state/hash.h"
#include "server/storage/audit.h"
#include "server/storage/batch.h"
#include "server/storage/repair.h"
#include "server/threads/thread_pool.h"

#include <unistd.h>

enum {
    MARK_INTERVAL_MS = 450,         // a crash may lose 1 s of ticks; this marks every tick at the usual 2 Hz
    MOST_UNSTORED_MS = 900,         // past this, ticks wait for a disk that has stalled
    MOST_REPLAY_NS = 700 * 1000000, // leaves time to write the checkpoint before a replay would take 1 s
    // A small world's checkpoints are cheap, and closer ones make a rewind quicker.
    LEAST_REPLAY_NS = 30 * 1000000,
    LEAST_REPLAY_TICKS = 128,
    REPLAY_NS_PER_CHECKPOINT_BYTE = 200,
    JOURNAL_SHARES =
        16, // history is dropped a checkpoint at a time, so the journal between two must be a small part of it
    HASH_REST_FACTOR = 50, // rows go without a hash rather than spend over 2% of the time on it
    CHECKPOINT_RETRY_MS = 5000,
    WATCH_INTERVAL_MS = 1000, // how soon an idle store notices that its files are gone
    REPAIR_REST_FACTOR = 50,  // a repair blocks the loop, so ones that fail get at most 2% of the time
    // Up to this many cells, a world is copied out whole and ticks go on while it is written. A larger one would
    // need too much memory for that, so its ticks wait until the kernel has it.
    MOST_CELLS_COPIED_WHOLE = 1 << 18,
    WHOLE_COPY_BYTES = 96 << 20,
    PARTIAL_COPY_BYTES = 4 << 20,
};

static void run(Store *store);
static void on_timer(uv_timer_t *timer) { run(timer->data); }
static uint64_t now_ms(const Store *store) { return uv_now(store->timer.loop); }
static uint64_t present_tick(const Store *store) { return store->simulation.world->tick; }
static bool is_writing(const Store *store) { return store->writer.task != TASK_NONE; }

void store_loop_wake(Store *store) { uv_timer_start(&store->timer, on_timer, 0, 0); }

static void fall_behind(Store *store) {
    store->journal = JOURNAL_BEHIND;
    store->behind_since_ms = now_ms(store);
}

static bool replay_is_long(const Store *store) {
    if (store->replay_ns >= MOST_REPLAY_NS) return true;
    return store->replay_ns >= LEAST_REPLAY_NS &&
           store->replay_ns >= store->checkpoint.bytes * REPLAY_NS_PER_CHECKPOINT_BYTE &&
           present_tick(store) >= store->checkpoint.tick + LEAST_REPLAY_TICKS;
}

void store_loop_note_change(Store *store, uint64_t start_ns) {
    store->replay_ns += uv_hrtime() - start_ns;
    const bool checkpoint_is_due =
        store->phase == SAVE_IDLE && !is_writing(store) && (store->pace.copy_ms || replay_is_long(store));
    if (store->journal == JOURNAL_CURRENT || checkpoint_is_due) store_loop_wake(store);
    if (store->journal == JOURNAL_CURRENT) fall_behind(store);
    if (store->need == NEED_NONE) store->need = NEED_AT_CLOSE;
}

static Waiters take_waiters(Waiters *waiters) {
    const Waiters taken = *waiters;
    *waiters = (Waiters){0};
    return taken;
}

static void answer(Waiters *waiters, const Error *error) {
    Waiters taken = take_waiters(waiters);
    for (uint32_t i = 0; i < taken.count; i++) taken.items[i].done(taken.items[i].context, error);
    list_free(&taken);
}

static void release_ticks(Store *store) {
    const StoreCallbacks *callbacks = &store->callbacks;
    if (callbacks->ticks_released && store->stage == STAGE_RUNNING && store_may_tick(store))
        callbacks->ticks_released(callbacks->context);
}

static void remove_recovery_note(Store *store) {
    if (store->recovery_note) unlink(store->recovery_note);
    free(store->recovery_note);
    store->recovery_note = NULL;
}

// `write_error` is that of the row which holds their outcomes, or NULL.
static void answer_held_replies(Store *store, const Error *write_error) {
    for (uint32_t i = 0; i < store->held_replies.count; i++) {
        HeldReply *held = &store->held_replies.items[i];
        const bool refused = held->refusal.code != ERROR_NONE;
        Error unstored;
        if (refused && write_error) {
            error_set(&unstored, ERROR_IO, NULL, "it was refused (%s), but that could not be stored: %s",
                      held->refusal.message, write_error->message);
            held->refusal = unstored;
        }
        held->waiter.done(held->waiter.context, refused ? &held->refusal : NULL);
    }
    list_free(&store->held_replies);
}

// `outcome_start` is where its outcome begins in `outcomes`.
static void report_command(const Store *store, const BatchEntry *entry, int64_t number, uint32_t outcome_start,
                           uint64_t start_ns) {
    if (!store->callbacks.command_tried) return;
    const JournalRow *row = &store->writer.row;
    ByteReader outcome = reader_of(store->outcomes.items + outcome_start, store->outcomes.count - outcome_start);
    Deed deed = {.id = {row->id, number}, .tick = row->tick, .unix_time = row->unix_time, .entry = *entry};
    deed_take_outcome(&deed, &outcome);
    store->callbacks.command_tried(store->callbacks.context, &deed, uv_hrtime() - start_ns);
}

static void apply_batch(Store *store) {
    const Batch *batch = &store->committing;
    store->counters.commits++;
    store->counters.commands += batch->waiters.count;
    ByteReader entries = reader_of(batch->commands.items, batch->commands.count);
    BatchEntry entry;
    for (const Waiter *waiter = batch->waiters.items; batch_take(&entries, STORAGE_FORMAT, &entry); waiter++) {
        const uint64_t start_ns = uv_hrtime();
        Error refusal;
        const bool accepted = simulation_apply(&store->simulation, entry.command, &refusal);
        const uint32_t outcome_start = store->outcomes.count;
        outcome_put(&store->outcomes, accepted ? NULL : &refusal);
        store_loop_note_change(store, start_ns);
        report_command(store, &entry, waiter - batch->waiters.items + 1, outcome_start, start_ns);
        if (accepted && !store->held_replies.count)
            waiter->done(waiter->context, NULL);
        else
            list_push(&store->held_replies, (HeldReply){*waiter, accepted ? (Error){0} : refusal});
    }
}

static Error error_of_row(const Store *store, const Error *write_error) {
    Error error = *write_error;
    if (store->writer.row_fate == ROW_UNKNOWN)
        error_set(&error, ERROR_IO, NULL,
                  "the outcome is unknown: the command was not applied, but a restart may find it on the disk (%s)",
                  write_error->message);
    return error;
}

static void refuse_batch(Store *store, const Error *write_error) {
    const Error error = error_of_row(store, write_error);
    store->counters.commands_refused += store->committing.waiters.count;
    answer(&store->committing.waiters, &error);
}

static void finish_batch(Store *store, const Error *error) {
    Batch *batch = &store->committing;
    store->counters.commit_seconds += (double)(uv_hrtime() - store->commit_start_ns) * 1e-9;
    store->counters.queued_bytes -= batch->commands.count;
    if (error)
        refuse_batch(store, error);
    else
        apply_batch(store);
    list_free(&batch->commands);
    list_free(&batch->waiters);
}

static void adopt_rewound_world(Store *store, Rewind *rewind) {
    const Simulation abandoned = store->simulation;
    store->simulation = rewind->simulation;
    rewind->simulation = abandoned;
    store->checkpoint = rewind->fork;
    store->counters.checkpoints++;
    store->counters.bytes_written += rewind->fork.bytes;
    store->counters.checkpoint_tick = rewind->fork.tick;
    store->counters.durable_tick = rewind->fork.tick;
    store->replay_ns = 0;
    // No replay leads to a fork, so a second checkpoint is all that could stand in for it after damage.
    store->need = NEED_NOW;
    outcome_put(&store->outcomes, NULL);
    fall_behind(store);
    if (store->callbacks.world_replaced) store->callbacks.world_replaced(store->callbacks.context);
    BatchEntry entry;
    ByteReader batch = reader_of(rewind->entry.items, rewind->entry.count);
    if (batch_take(&batch, STORAGE_FORMAT, &entry)) report_command(store, &entry, 1, 0, uv_hrtime());
}

static void finish_rewind(Store *store, const Error *write_error) {
    Rewind *rewind = store->rewind;
    store->rewind = NULL;
    store->writer.rewind = NULL;
    if (rewind->found_damage && store->file == FILE_SOUND) store->file = FILE_DAMAGED;
    Error error = rewind->refusal;
    if (rewind->simulation.world && store->writer.row_fate == ROW_STORED) adopt_rewound_world(store, rewind);
    if (error.code == ERROR_NONE && write_error) error = error_of_row(store, write_error);
    rewind_free(rewind);
    store->rewinder.done(store->rewinder.context, error.code == ERROR_NONE ? NULL : &error);
}

static void finish_row(Store *store, const Error *error) {
    const JournalRow *row = &store->writer.row;
    const bool has_batch = store->committing.waiters.count;
    const bool held_ticks = has_batch || store->writer.rewind || store->journal == JOURNAL_STALLED;
    const bool is_stored = store->writer.row_fate == ROW_STORED || store->writer.row_fate == ROW_VOIDED;
    if (is_stored) {
        if (has_batch || row->tick > store->counters.durable_tick) remove_recovery_note(store);
        store->journal_id = row->id;
        store->journal_bytes += journal_row_bytes(row);
        store->counters.bytes_written += journal_row_bytes(row);
        store->counters.durable_tick = row->tick;
        store->outcomes.count = 0;
    }
    if (store->journal == JOURNAL_STALLED) store->journal = JOURNAL_CURRENT;
    if (store->journal == JOURNAL_CURRENT && (error || row->tick != present_tick(store))) fall_behind(store);
    answer(&store->syncing, error);
    answer_held_replies(store, error);
    if (has_batch) finish_batch(store, error);
    if (store->writer.rewind) finish_rewind(store, error);
    if (held_ticks) release_ticks(store);
}

static void drop_parts(Store *store) {
    store->unwritten_bytes = 0;
    store->writer.next_part = 0;
    parts_clear(&store->parts);
    parts_clear(&store->writer.parts);
}

static void finish_checkpoint(Store *store, const Error *error) {
    const bool held_ticks = store->phase == SAVE_COPYING;
    store->phase = SAVE_PRUNING;
    drop_parts(store);
    if (error) {
        store->need = NEED_NOW;
        store->checkpoint_retry_ms = now_ms(store) + CHECKPOINT_RETRY_MS;
    } else {
        store->counters.checkpoints++;
        store->counters.checkpoint_tick = store->checkpoint.tick;
        if (store->checkpoint.tick > store->counters.durable_tick)
            store->counters.durable_tick = store->checkpoint.tick;
    }
    answer(&store->saving, error);
    if (held_ticks) release_ticks(store);
}

static void note_failure(Store *store, const Error *cause) {
    error_set(&store->last_failure, ERROR_STORAGE, NULL, "the world cannot be stored: %s", cause->message);
    if (!store->counters.failing)
        store_log(store, STORE_LOG_ERROR, "cannot write %s: %s; commands that cannot be stored are refused",
                  store->writer.folder.world_path, cause->message);
    store->counters.write_failures++;
    store->counters.failing = true;
}

static void note_success(Store *store) {
    if (store->counters.failing)
        store_log(store, STORE_LOG_INFO, "%s can be written again", store->writer.folder.world_path);
    store->counters.failing = false;
    store->checkpoint_retry_ms = 0;
}

// The new file holds the present state, so all that was under way is done, except a batch or a rewind. Those are
// tried again.
static void finish_repair(Store *store) {
    store->file = FILE_SOUND;
    store->journal = JOURNAL_CURRENT;
    store->phase = SAVE_PRUNING;
    store->need = NEED_NONE;
    if (store->audit == AUDIT_RUNNING) store->audit = AUDIT_OBSOLETE;
    store->cursor = (CheckpointCursor){.is_done = true};
    store->replay_ns = 0;
    store->outcomes.count = 0;
    store->writer.rewind = NULL;
    drop_parts(store);
    note_success(store);
    if (store->committing.waiters.count) {
        list_push(&store->queued, (Batch){0});
        memmove(store->queued.items + 1, store->queued.items, (store->queued.count - 1) * sizeof(Batch));
        store->queued.items[0] = store->committing;
        store->committing = (Batch){0};
    }
    answer(&store->syncing, NULL);
    answer(&store->saving, NULL);
    answer_held_replies(store, NULL);
    release_ticks(store);
}

// The wait is set after a success too, until a row has been written: a new file that is at once found damaged must not
// be replaced over and over.
static bool repair_if_due(Store *store) {
    if (store->file == FILE_SOUND || now_ms(store) < store->repair_retry_ms) return false;
    const uint64_t start_ms = now_ms(store);
    const bool is_first_try = !store->repair_retry_ms;
    Error cause;
    const bool repaired = repair_store(store, &cause);
    uv_update_time(store->timer.loop);
    store->repair_retry_ms = now_ms(store) + WATCH_INTERVAL_MS + REPAIR_REST_FACTOR * (now_ms(store) - start_ms);
    if (repaired)
        finish_repair(store);
    else if (store->file == FILE_LOST)
        note_failure(store, &cause);
    else if (is_first_try)
        store_log(store, STORE_LOG_ERROR, "%s is damaged, and cannot be written afresh: %s",
                  store->writer.folder.world_path, cause.message);
    return repaired;
}

static void finish_task(Store *store, WriterTask task) {
    const Writer *writer = &store->writer;
    const Error *error = writer->result == WRITE_SUCCEEDED ? NULL : &store->last_failure;
    if (error)
        note_failure(store, &writer->error);
    else if (task == TASK_SEAL || (task == TASK_ROW && !store->checkpoint_retry_ms))
        note_success(store); // a row may fit where a checkpoint does not
    if (!error && task == TASK_ROW && store->file == FILE_SOUND) store->repair_retry_ms = 0;

    if (task == TASK_ROW) finish_row(store, error);
    if (task == TASK_PARTS) store->unwritten_bytes -= writer->bytes_written;
    if (task == TASK_SEAL || (task == TASK_PARTS && error)) finish_checkpoint(store, error);
    // After a failure, the end of the next checkpoint brings another attempt.
    if (task == TASK_PRUNE && !writer->has_more_to_prune) store->phase = SAVE_IDLE;
}

static void on_closed(uv_handle_t *timer) {
    Store *store = timer->data;
    const Waiter closer = store->closer;
    const Error failure = store->last_failure;
    const bool lost_some = store->file == FILE_LOST || store->counters.durable_tick != present_tick(store);
    remove_recovery_note(store);
    store_free(store);
    closer.done(closer.context, lost_some ? &failure : NULL);
}

static void on_written(uv_work_t *work, int status) {
    (void)status;
    Store *store = work->data;
    Writer *writer = &store->writer;
    const WriterTask task = writer->task;
    if (task == TASK_CLOSE) {
        uv_close((uv_handle_t *)&store->timer, on_closed);
        return;
    }
    writer->task = TASK_NONE;
    store->last_task = task;
    store->last_task_ms = now_ms(store);
    store->counters.bytes_written += writer->bytes_written;
    store->counters.database_bytes = writer->database_bytes;
    store->counters.oldest_tick = writer->oldest_tick;
    if (writer->result == WRITE_FOUND_DAMAGE) store->file = FILE_DAMAGED;
    if (writer->result == WRITE_FOUND_FILES_LOST) store->file = FILE_LOST;
    // The files may have been moved away and back.
    if (writer->result == WRITE_SUCCEEDED && store->file == FILE_LOST) store->file = FILE_SOUND;
    // A rewind that got as far as its world is finished first, as a repair writes the world that is in memory.
    const bool has_rewound = writer->rewind && writer->rewind->simulation.world;
    const bool repaired = writer->result != WRITE_SUCCEEDED && !has_rewound && repair_if_due(store);
    if (!repaired) finish_task(store, task);
    run(store);
}

static void on_work(uv_work_t *work) {
    Store *store = work->data;
    writer_run(&store->writer);
}

static void start_task(Store *store, WriterTask task) {
    store->writer.task = task;
    atomic_store(&store->writer.commands_wait, store->queued.count && store->phase != SAVE_COPYING);
    uv_queue_work(store->timer.loop, &store->work, on_work, on_written);
}

static void hash_if_affordable(Store *store, JournalRow *row) {
    const uint64_t start_ns = uv_hrtime();
    if (store->cursor.is_done && store->need == NEED_NONE) {
        row->has_hash = true;
        row->hash = store->checkpoint.hash;
    } else if (start_ns >= store->next_hash_ns) {
        row->has_hash = true;
        row->hash = world_hash(store->simulation.world);
        const uint64_t spent_ns = uv_hrtime() - start_ns;
        store->replay_ns += spent_ns;
        store->next_hash_ns = start_ns + HASH_REST_FACTOR * spent_ns;
    }
}

static bool may_rewind(const Store *store) {
    return store->rewind && (store->phase == SAVE_IDLE || store->phase == SAVE_PRUNING);
}

static void hand_over_rewind(Store *store) {
    store->last_checkpoint_id++;
    store->rewind->timeline = store->simulation.timeline;
    store->rewind->fork = (Checkpoint){.id = store->last_checkpoint_id, .journal_bytes = store->journal_bytes};
    store->writer.rewind = store->rewind;
}

// With a rewind or the oldest batch, if there is one.
static void start_row(Store *store) {
    JournalRow *row = &store->writer.row;
    *row = journal_mark(store->journal_id + 1, present_tick(store));
    row->outcomes = store->outcomes.items;
    row->outcome_bytes = store->outcomes.count;
    hash_if_affordable(store, row);
    if (may_rewind(store)) {
        hand_over_rewind(store);
    } else if (store->queued.count) {
        store->committing = store->queued.items[0];
        store->queued.count--;
        memmove(store->queued.items, store->queued.items + 1, store->queued.count * sizeof(Batch));
        row->commands = store->committing.commands.items;
        row->command_bytes = store->committing.commands.count;
        store->commit_start_ns = uv_hrtime();
    }
    store->writer.must_flush_row = store->counters.failing;
    store->syncing = take_waiters(&store->to_sync);
    store->row_since_ms = store->journal == JOURNAL_CURRENT ? now_ms(store) : store->behind_since_ms;
    if (store->journal == JOURNAL_BEHIND) store->journal = JOURNAL_CURRENT;
    store->next_mark_ms = now_ms(store) + MARK_INTERVAL_MS;
    start_task(store, TASK_ROW);
}

static void begin_checkpoint(Store *store) {
    store->last_checkpoint_id++;
    store->checkpoint = (Checkpoint){
        .id = store->last_checkpoint_id, .journal_id = store->journal_id, .journal_bytes = store->journal_bytes};
    store->cursor = (CheckpointCursor){0};
    pace_note_copy(&store->pace);
    store->writer.part_number = 0;
    store->saving = take_waiters(&store->to_save);
    store->phase = SAVE_COPYING;
    store->need = NEED_NONE;
    store->copy_start_ns = uv_hrtime();
    store->replay_ns = 0;
    // Its tick goes into the journal too, in case the checkpoint is one day found damaged.
    store->next_mark_ms = 0;
}

static bool is_copied_whole(const Store *store) {
    return store->simulation.world->cell_count <= MOST_CELLS_COPIED_WHOLE;
}

static bool may_copy(const Store *store) {
    const uint64_t most_bytes = is_copied_whole(store) ? WHOLE_COPY_BYTES : PARTIAL_COPY_BYTES;
    return store->phase == SAVE_COPYING && store->unwritten_bytes < most_bytes;
}

static void copy_parts(Store *store) {
    // A larger world waits for the writer, which more threads here would not hurry.
    const Workers *workers = is_copied_whole(store) ? thread_pool() : NULL;
    while (!store->cursor.is_done && may_copy(store)) {
        const uint64_t bytes_before = store->checkpoint.bytes;
        checkpoint_next_parts(&store->simulation, workers, &store->cursor, &store->checkpoint, &store->parts);
        store->unwritten_bytes += store->checkpoint.bytes - bytes_before;
    }
    thread_pool_rest();
    if (!store->cursor.is_done) return;
    const double pause_s = (double)(uv_hrtime() - store->copy_start_ns) * 1e-9;
    if (pause_s > store->counters.longest_checkpoint_pause_s) store->counters.longest_checkpoint_pause_s = pause_s;
    store->phase = SAVE_WRITING;
    release_ticks(store);
}

// Returns whether it started a task.
static bool start_upkeep(Store *store) {
    Writer *writer = &store->writer;
    writer->checkpoint = store->checkpoint;
    // Folding waits for the disk, which ticks that are held for a copy must not.
    if (store->phase != SAVE_COPYING && store->file != FILE_LOST && database_log_is_long(writer->database)) {
        start_task(store, TASK_FOLD);
    } else if (store->unwritten_bytes) {
        if (writer->next_part == writer->parts.count) {
            parts_clear(&writer->parts);
            writer->parts = store->parts;
            writer->next_part = 0;
            store->parts = (Parts){0};
        }
        start_task(store, TASK_PARTS);
    } else if (store->phase == SAVE_WRITING) {
        start_task(store, TASK_SEAL);
    } else if (store->phase == SAVE_PRUNING) {
        writer->keeps_rows_since = receipts_needed_since(&store->receipts);
        start_task(store, TASK_PRUNE);
    }
    return is_writing(store);
}

static bool wants_checkpoint(const Store *store) {
    if (store->rewind) return false;
    if (store->to_save.count) return true;
    if (store->stage != STAGE_RUNNING || now_ms(store) < store->checkpoint_retry_ms) return false;
    const uint64_t most_journal_bytes = store->writer.history_bytes / JOURNAL_SHARES;
    return store->need == NEED_NOW || replay_is_long(store) ||
           store->journal_bytes - store->checkpoint.journal_bytes > most_journal_bytes;
}

static bool is_time_to_copy(Store *store) {
    if (is_copied_whole(store) || store->stage != STAGE_RUNNING) return true;
    return pace_plan_copy(&store->pace, now_ms(store)) <= now_ms(store);
}

static bool wants_row(const Store *store) {
    if (store->phase == SAVE_COPYING) return false;
    if (store->queued.count || store->held_replies.count || store->to_sync.count) return true;
    if (store->journal == JOURNAL_STALLED || may_rewind(store)) return true;
    return store->journal == JOURNAL_BEHIND && store->stage == STAGE_RUNNING && now_ms(store) >= store->next_mark_ms;
}

// Each step is tried once, so that a disk which fails cannot keep the process alive.
static void continue_closing(Store *store) {
    if (store->stage == STAGE_DRAINING) {
        store->stage = STAGE_LAST_ROW;
        store->repair_retry_ms = 0;
        if (store->journal == JOURNAL_CURRENT)
            start_task(store, TASK_WATCH);
        else
            start_row(store);
    } else if (store->stage == STAGE_LAST_ROW) {
        store->stage = STAGE_LAST_CHECKPOINT;
        if (store->need != NEED_NONE) begin_checkpoint(store);
        store_loop_wake(store);
    } else if (store->audit == AUDIT_DONE) {
        store->stage = STAGE_CLOSED;
        store->writer.origin.final_checkpoint = store->need == NEED_NONE ? store->checkpoint.id : 0;
        uv_timer_stop(&store->timer);
        start_task(store, TASK_CLOSE);
    }
}

static void start_next_task(Store *store) {
    // Rows and upkeep take turns, so that a stream of commands cannot starve a checkpoint.
    if (store->last_task == TASK_ROW && store->journal != JOURNAL_STALLED && start_upkeep(store)) return;
    if (wants_row(store)) {
        start_row(store);
        return;
    }
    if (start_upkeep(store)) return;
    if (store->stage == STAGE_RUNNING) {
        if (now_ms(store) >= store->last_task_ms + WATCH_INTERVAL_MS) start_task(store, TASK_WATCH);
    } else if (!store->to_save.count) {
        continue_closing(store);
    }
}

static void run_at(Store *store, uint64_t due_ms) {
    uv_timer_start(&store->timer, on_timer, due_ms > now_ms(store) ? due_ms - now_ms(store) : 0, 0);
}

// Holds ticks back if the writer is slow. A disk that fails outright holds nothing up, as waiting would not help.
static void time_the_writer(Store *store) {
    const bool writes_row = store->writer.task == TASK_ROW;
    if ((!writes_row && store->journal == JOURNAL_CURRENT) || store->counters.failing) return;
    const uint64_t due_ms = (writes_row ? store->row_since_ms : store->behind_since_ms) + MOST_UNSTORED_MS;
    if (now_ms(store) >= due_ms)
        store->journal = JOURNAL_STALLED;
    else
        run_at(store, due_ms);
}

static void set_timer(Store *store) {
    if (is_writing(store)) {
        if (store->stage == STAGE_RUNNING) time_the_writer(store);
        return;
    }
    const bool copy_waits = store->stage == STAGE_RUNNING && store->pace.copy_ms > now_ms(store);
    if (store->to_save.count && !copy_waits) {
        store_loop_wake(store);
    } else if (store->stage == STAGE_RUNNING) {
        const uint64_t next_watch_ms = store->last_task_ms + WATCH_INTERVAL_MS;
        const uint64_t due_ms = store->journal == JOURNAL_BEHIND ? store->next_mark_ms : next_watch_ms;
        run_at(store, copy_waits && store->pace.copy_ms < due_ms ? store->pace.copy_ms : due_ms);
    }
}

static void run(Store *store) {
    if (!is_writing(store)) {
        if (store->file == FILE_DAMAGED) repair_if_due(store);
        if (store->file != FILE_LOST && store->counters.durable_tick == present_tick(store))
            answer(&store->to_sync, NULL);
        if (store->phase == SAVE_IDLE && wants_checkpoint(store) && is_time_to_copy(store)) begin_checkpoint(store);
    }
    if (may_copy(store)) copy_parts(store);
    if (!is_writing(store)) start_next_task(store);
    set_timer(store);
    store_check(store);
}

static void on_audit(uv_work_t *work) {
    Store *store = work->data;
    store->audit_found_damage = audit_finds_damage(store->audited);
}

static void on_audited(uv_work_t *work, int status) {
    (void)status;
    Store *store = work->data;
    database_close(store->audited);
    store->audited = NULL;
    if (store->audit == AUDIT_RUNNING && store->audit_found_damage && store->file == FILE_SOUND)
        store->file = FILE_DAMAGED;
    store->audit = AUDIT_DONE;
    store_loop_wake(store);
}

void store_loop_start(Store *store, uv_loop_t *loop) {
    uv_timer_init(loop, &store->timer);
    store->timer.data = store;
    store->work.data = store;
    store->audit_work.data = store;
    uv_update_time(loop);
    store->last_task_ms = now_ms(store);
    if (store->outcomes.count) fall_behind(store);
    if (store->counters.recovered && store->file == FILE_SOUND)
        store->audited = database_open(store->writer.folder.world_path, DATABASE_READ, NULL);
    if (store->audited) {
        store->audit = AUDIT_RUNNING;
        uv_queue_work(loop, &store->audit_work, on_audit, on_audited);
    }
    store_loop_wake(store);
}
