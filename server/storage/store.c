// A running store. `pump` decides what happens next, from a timer and whenever the writer finishes.
#include "common/state/hash.h"
#include "server/storage/retention.h"
#include "server/storage/store_state.h"

#include <assert.h>
#include <stdarg.h>
#include <time.h>

enum {
    MARK_INTERVAL_MS = 450,         // a crash may lose 1 s of ticks; this marks every tick at the usual 2 Hz
    MOST_UNSTORED_MS = 900,         // past this, ticks wait for a disk that has stalled
    MOST_REPLAY_NS = 700 * 1000000, // leaves time to write the checkpoint before a replay would take 1 s
    HASH_REST_FACTOR = 50,          // rows go without a hash rather than spend over 2% of the time on it
    RETRY_MS = 5000,
    MOST_BATCH_COMMANDS = 4096,
    MOST_BATCH_BYTES = 1 << 20,
    // Up to this many cells, a world is copied out whole and ticks go on while it is written. A larger one would
    // need too much memory for that, so its ticks wait until the kernel has it.
    MOST_CELLS_COPIED_WHOLE = 1 << 18,
    WHOLE_COPY_BYTES = 96 << 20,
    PARTIAL_COPY_BYTES = 4 << 20,
};

void store_log(const Store *store, StoreLogLevel level, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (store->log) store->log(store->context, level, text);
}

static void pump(Store *store);
static void on_timer(uv_timer_t *timer) { pump(timer->data); }
static void pump_soon(Store *store) { uv_timer_start(&store->timer, on_timer, 0, 0); }
static uint64_t now_ms(const Store *store) { return uv_now(store->timer.loop); }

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
    if (store->ticks_released && !store->closer.done && store_may_tick(store)) store->ticks_released(store->context);
}

static void note_change(Store *store, uint64_t start_ns) {
    const uint64_t before_ns = store->replay_ns;
    store->replay_ns += uv_hrtime() - start_ns;
    if (!store->needs_mark || (before_ns < MOST_REPLAY_NS && store->replay_ns >= MOST_REPLAY_NS)) pump_soon(store);
    if (!store->needs_mark) store->unmarked_since_ms = now_ms(store);
    store->needs_mark = store->has_unsaved_changes = true;
}

static void apply_batch(Store *store, const Error *refusal) {
    Batch *batch = &store->committing;
    store->counters.commit_seconds += (double)(uv_hrtime() - store->commit_start_ns) * 1e-9;
    store->counters.queued_bytes -= batch->commands.count;
    store->counters.commits += !refusal;
    *(refusal ? &store->counters.commands_refused : &store->counters.commands) += batch->waiters.count;
    ByteReader commands = reader_of(batch->commands.items, batch->commands.count);
    for (uint32_t i = 0; i < batch->waiters.count; i++) {
        const Error *outcome = refusal;
        Error error;
        if (!refusal) {
            const uint64_t start_ns = uv_hrtime();
            if (!simulation_apply(&store->simulation, &commands, &error)) outcome = &error;
            note_change(store, start_ns);
        }
        batch->waiters.items[i].done(batch->waiters.items[i].context, outcome);
    }
    list_free(&batch->commands);
    list_free(&batch->waiters);
}

static void row_written(Store *store, const Error *error) {
    const JournalRow *row = &store->writer.row;
    if (error) {
        store->needs_mark = true;
    } else {
        store->journal_id = row->id;
        store->journal_bytes += journal_row_bytes(row);
        store->counters.durable_tick = row->tick;
    }
    answer(&store->syncing, error);
    const bool held_ticks = store->is_behind || store->committing.waiters.count;
    store->is_behind = false;
    if (store->committing.waiters.count) apply_batch(store, error);
    if (held_ticks) release_ticks(store);
}

static void end_checkpoint(Store *store, const Error *error) {
    const bool held_ticks = store->save_phase == SAVE_COPYING;
    store->save_phase = SAVE_IDLE;
    store->unwritten_bytes = store->writer.next_part = 0;
    parts_clear(&store->parts);
    parts_clear(&store->writer.parts);
    store->writer.needs_sweep = true;
    if (error) {
        store->needs_checkpoint = store->has_unsaved_changes = true;
        store->retry_time_ms = now_ms(store) + RETRY_MS;
    } else {
        store->counters.checkpoints++;
        store->counters.checkpoint_tick = store->checkpoint.tick;
        if (store->checkpoint.tick > store->counters.durable_tick)
            store->counters.durable_tick = store->checkpoint.tick;
    }
    answer(&store->saving, error);
    if (held_ticks) release_ticks(store);
}

// Returns the error for those who waited, or NULL.
static const Error *judge_write(Store *store) {
    const Writer *writer = &store->writer;
    StoreCounters *counters = &store->counters;
    if (!writer->succeeded) {
        error_set(&store->last_failure, ERROR_STORAGE, NULL, "the world cannot be stored: %s", writer->error.message);
        if (!counters->failing)
            store_log(store, STORE_LOG_ERROR, "cannot write %s: %s; commands that cannot be stored are refused",
                      store->folder.world_path, writer->error.message);
        counters->write_failures++;
        counters->failing = true;
        return &store->last_failure;
    }
    // A row may fit where a checkpoint does not.
    if (counters->failing && (writer->sealed || (writer->task == WRITE_ROW && !store->retry_time_ms))) {
        store_log(store, STORE_LOG_INFO, "%s can be written again", store->folder.world_path);
        counters->failing = false;
    }
    if (writer->sealed) store->retry_time_ms = 0;
    return NULL;
}

static void on_closed(uv_handle_t *timer) {
    Store *store = timer->data;
    const Waiter closer = store->closer;
    const Error failure = store->last_failure;
    const bool lost_ticks = store->counters.durable_tick != store->simulation.world->tick;
    store_free(store);
    closer.done(closer.context, lost_ticks ? &failure : NULL);
}

static void on_written(uv_work_t *work, int status) {
    (void)status;
    Store *store = work->data;
    const Writer *writer = &store->writer;
    if (writer->task == WRITE_CLOSE) {
        uv_close((uv_handle_t *)&store->timer, on_closed);
        return;
    }
    store->is_writing = false;
    store->counters.bytes_written += writer->bytes_written;
    store->counters.database_bytes = writer->database_bytes;
    store->counters.oldest_tick = writer->oldest_tick;
    const Error *error = judge_write(store);
    if (writer->task == WRITE_ROW) row_written(store, error);
    if (writer->task == WRITE_CHECKPOINT) {
        store->unwritten_bytes -= writer->bytes_written;
        if (error || writer->sealed) end_checkpoint(store, error);
    }
    pump(store);
}

static void on_work(uv_work_t *work) { writer_run(&((Store *)work->data)->writer); }

static void start_writing(Store *store, WriterTask task) {
    store->is_writing = true;
    store->is_checkpoints_turn = task == WRITE_ROW;
    store->writer.task = task;
    atomic_store(&store->writer.is_awaited, store->queued.count && store->save_phase != SAVE_COPYING);
    uv_queue_work(store->timer.loop, &store->work, on_work, on_written);
}

static void hash_if_affordable(Store *store, JournalRow *row) {
    const uint64_t start_ns = uv_hrtime();
    if (store->cursor.is_done && !store->has_unsaved_changes) {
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

// With the oldest batch, if there is one.
static void start_row(Store *store) {
    JournalRow *row = &store->writer.row;
    *row = (JournalRow){.id = store->journal_id + 1,
                        .unix_time = time(NULL),
                        .tick = store->simulation.world->tick,
                        .rules = RULES_VERSION};
    hash_if_affordable(store, row);
    if (store->queued.count) {
        store->committing = store->queued.items[0];
        memmove(store->queued.items, store->queued.items + 1, --store->queued.count * sizeof(Batch));
        row->commands = store->committing.commands.items;
        row->command_bytes = store->committing.commands.count;
        store->commit_start_ns = uv_hrtime();
    }
    store->syncing = take_waiters(&store->to_sync);
    store->row_since_ms = store->needs_mark ? store->unmarked_since_ms : now_ms(store);
    store->needs_mark = false;
    store->row_time_ms = now_ms(store);
    start_writing(store, WRITE_ROW);
}

static bool wants_checkpoint(const Store *store) {
    if (store->to_save.count) return true;
    if (store->closer.done) return store->has_unsaved_changes && !store->tried_last_checkpoint && !store->queued.count;
    // History is dropped a checkpoint at a time, so the journal between two must be a small part of it.
    const uint64_t most_journal_bytes = store->writer.history_bytes / MOST_CHECKPOINTS / 2;
    return now_ms(store) >= store->retry_time_ms &&
           (store->needs_checkpoint || store->replay_ns >= MOST_REPLAY_NS ||
            store->journal_bytes - store->checkpoint.journal_bytes > most_journal_bytes);
}

static void begin_checkpoint(Store *store) {
    store->checkpoint = (Checkpoint){
        .id = store->checkpoint.id + 1, .journal_id = store->journal_id, .journal_bytes = store->journal_bytes};
    store->cursor = (CheckpointCursor){0};
    store->writer.part_number = 0;
    store->saving = take_waiters(&store->to_save);
    store->save_phase = SAVE_COPYING;
    store->copy_start_ns = uv_hrtime();
    store->replay_ns = 0;
    store->needs_checkpoint = store->has_unsaved_changes = false;
    store->tried_last_checkpoint = store->closer.done && !store->queued.count;
    // Its tick goes into the journal too, in case the checkpoint is one day found damaged.
    store->row_time_ms = 0;
}

static bool may_copy(const Store *store) {
    const bool whole = store->simulation.world->cell_count <= MOST_CELLS_COPIED_WHOLE;
    return store->save_phase == SAVE_COPYING &&
           store->unwritten_bytes < (whole ? WHOLE_COPY_BYTES : PARTIAL_COPY_BYTES);
}

static void copy_parts(Store *store) {
    while (!store->cursor.is_done && may_copy(store)) {
        const Bytes part = checkpoint_next_part(&store->simulation, &store->cursor, &store->checkpoint);
        store->unwritten_bytes += part.count;
        list_push(&store->parts, part);
    }
    if (!store->cursor.is_done) return;
    const double pause_s = (double)(uv_hrtime() - store->copy_start_ns) * 1e-9;
    if (pause_s > store->counters.longest_checkpoint_pause_s) store->counters.longest_checkpoint_pause_s = pause_s;
    store->save_phase = SAVE_WRITING;
    release_ticks(store);
}

static bool start_checkpoint_work(Store *store) {
    Writer *writer = &store->writer;
    // Folding waits for the disk, which ticks that are held for a copy must not.
    if (store->save_phase != SAVE_COPYING && database_log_is_long(writer->database)) {
        start_writing(store, WRITE_FOLD);
    } else if (store->unwritten_bytes || store->save_phase == SAVE_WRITING) {
        if (writer->next_part == writer->parts.count) {
            parts_clear(&writer->parts);
            writer->parts = store->parts;
            writer->next_part = 0;
            store->parts = (Parts){0};
        }
        writer->checkpoint = store->checkpoint;
        start_writing(store, WRITE_CHECKPOINT);
    } else if (writer->needs_sweep) {
        start_writing(store, WRITE_SWEEP);
    }
    return store->is_writing;
}

static bool wants_row(Store *store) {
    if (store->save_phase == SAVE_COPYING) return false;
    if (store->queued.count) return true;
    if (!store->needs_mark) return false;
    if (store->to_sync.count || store->is_behind) return true;
    return store->closer.done ? !store->tried_last_mark : now_ms(store) >= store->row_time_ms + MARK_INTERVAL_MS;
}

static void choose_write(Store *store) {
    if (store->is_checkpoints_turn && !store->is_behind && start_checkpoint_work(store)) return;
    if (wants_row(store)) {
        store->tried_last_mark = store->closer.done && !store->queued.count;
        start_row(store);
    } else if (!start_checkpoint_work(store) && store->closer.done && store->save_phase == SAVE_IDLE) {
        uv_timer_stop(&store->timer);
        start_writing(store, WRITE_CLOSE);
    }
}

static void pump_at(Store *store, uint64_t due_ms) {
    uv_timer_start(&store->timer, on_timer, due_ms > now_ms(store) ? due_ms - now_ms(store) : 0, 0);
}

// A disk that fails outright holds nothing up, as waiting would not help.
static void watch_writer(Store *store) {
    const bool is_marking = store->writer.task == WRITE_ROW;
    if (!(is_marking || store->needs_mark) || store->counters.failing || store->closer.done) return;
    const uint64_t due_ms = (is_marking ? store->row_since_ms : store->unmarked_since_ms) + MOST_UNSTORED_MS;
    if (now_ms(store) >= due_ms)
        store->is_behind = true;
    else
        pump_at(store, due_ms);
}

static void plan_next_pump(Store *store) {
    if (!store->is_writing && (store->to_sync.count || store->to_save.count))
        pump_soon(store);
    else if (store->is_writing)
        watch_writer(store);
    else if (store->needs_mark || store->needs_checkpoint)
        pump_at(store, store->needs_mark ? store->row_time_ms + MARK_INTERVAL_MS : store->retry_time_ms);
}

static void pump(Store *store) {
    if (!store->is_writing) {
        if (store->counters.durable_tick == store->simulation.world->tick) answer(&store->to_sync, NULL);
        // The sweep comes first, as it would take a new checkpoint's parts for leftovers.
        if (store->save_phase == SAVE_IDLE && !store->writer.needs_sweep && wants_checkpoint(store))
            begin_checkpoint(store);
    }
    if (may_copy(store)) copy_parts(store);
    if (!store->is_writing) choose_write(store);
    plan_next_pump(store);
}

void store_start(Store *store, uv_loop_t *loop) {
    uv_timer_init(loop, &store->timer);
    store->timer.data = store->work.data = store;
    pump_soon(store);
}

void store_free(Store *store) {
    simulation_free(&store->simulation);
    folder_unlock(&store->folder);
    list_free(&store->queued);
    free(store);
}

World *store_world(const Store *store) { return store->simulation.world; }
const StoreCounters *store_counters(const Store *store) { return &store->counters; }

bool store_may_tick(const Store *store) {
    return !store->committing.waiters.count && store->save_phase != SAVE_COPYING && !store->is_behind;
}

void store_tick(Store *store) {
    assert(store_may_tick(store));
    const uint64_t start_ns = uv_hrtime();
    simulation_tick(&store->simulation);
    note_change(store, start_ns);
}

static bool is_full(const Batch *batch) {
    return batch->waiters.count == MOST_BATCH_COMMANDS || batch->commands.count >= MOST_BATCH_BYTES;
}

void store_submit(Store *store, const char *command, const Value *arguments, StoreDone *done, void *context) {
    if (!store->queued.count || is_full(&store->queued.items[store->queued.count - 1])) {
        list_push(&store->queued, (Batch){0});
        if (store->save_phase != SAVE_COPYING) atomic_store(&store->writer.is_awaited, true);
        pump_soon(store);
    }
    Batch *last = &store->queued.items[store->queued.count - 1];
    const uint32_t before = last->commands.count;
    put_command(&last->commands, command, arguments);
    store->counters.queued_bytes += last->commands.count - before;
    list_push(&last->waiters, (Waiter){done, context});
}

void store_sync(Store *store, StoreDone *done, void *context) {
    list_push(&store->to_sync, (Waiter){done, context});
    pump_soon(store);
}

void store_save(Store *store, StoreDone *done, void *context) {
    list_push(&store->to_save, (Waiter){done, context});
    pump_soon(store);
}

void store_close(Store *store, StoreDone *done, void *context) {
    store->closer = (Waiter){done, context};
    pump_soon(store);
}
