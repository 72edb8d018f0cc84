// What callers ask of a store. Requests are only recorded here: store_state.h says how they are carried out.
#include "server/storage/store.h"

#include "common/ic10/watch.h"
#include "server/storage/batch.h"
#include "server/storage/startup.h"
#include "server/storage/store_loop.h"
#include "server/storage/timeline.h"

#include <assert.h>
#include <signal.h>

enum { MOST_BATCH_COMMANDS = 4096, MOST_BATCH_BYTES = 1 << 20 };

bool store_exists(const char *directory) {
    char *path = database_path(directory);
    const bool exists = path_exists(path);
    free(path);
    return exists;
}

bool store_is_kept(const char *directory) {
    char *path = database_path(directory);
    Origin origin = {0};
    Database *database = database_open(path, DATABASE_READ, NULL);
    if (database) origin_read(database, &origin, NULL);
    database_close(database);
    free(path);
    return store_exists(directory) && !origin.scratch;
}

Store *store_open(uv_loop_t *loop, const StoreOptions *options, Error *error) {
    // Past a limit on file size, a write should fail as it does on a full disk, and not end the process.
    signal(SIGXFSZ, SIG_IGN);
    const uint64_t start_ns = uv_hrtime();
    Store *store = allocate_zeroed(1, sizeof *store);
    store->callbacks = options->callbacks;
    store->writer.history_bytes = options->history_bytes ? options->history_bytes : DEFAULT_HISTORY_BYTES;
    store->simulation.world = options->world;
    if (options->schedule) {
        store->simulation.schedule = *options->schedule;
        *options->schedule = (Schedule){0};
    }
    if (!folder_lock(&store->writer.folder, options->directory, error) || !startup_load(store, options, error)) {
        database_close(store->writer.database);
        store_free(store);
        return NULL;
    }
    Error cause;
    const JournalEnd end = {store->journal_id, store->outcomes};
    if (!receipts_load(&store->receipts, store->writer.database, &end, &cause))
        store_log(store, STORE_LOG_ERROR, "some keys of once may be forgotten: %s", cause.message);
    store->counters.recovery_seconds = (double)(uv_hrtime() - start_ns) * 1e-9;
    store_loop_start(store, loop);
    return store;
}

World *store_world(const Store *store) { return store->simulation.world; }
const StoreCounters *store_counters(const Store *store) { return &store->counters; }

bool store_may_tick(const Store *store) {
    return !store->committing.waiters.count && !store->rewind && store->phase != SAVE_COPYING &&
           store->journal != JOURNAL_STALLED;
}

void store_tick(Store *store) {
    assert(store->stage == STAGE_RUNNING && store_may_tick(store));
    const uint64_t start_ns = uv_hrtime();
    pace_note_tick(&store->pace, uv_now(store->timer.loop));
    chips_watch_if_few(store->simulation.world);
    simulation_tick(&store->simulation);
    store_loop_note_change(store, start_ns);
}

static bool is_full(const Batch *batch) {
    return batch->waiters.count == MOST_BATCH_COMMANDS || batch->commands.count >= MOST_BATCH_BYTES;
}

static BatchEntry entry_at(const Bytes *batch, uint32_t offset) {
    ByteReader rest = reader_of(batch->items + offset, batch->count - offset);
    BatchEntry entry = {0};
    batch_take(&rest, STORAGE_FORMAT, &entry);
    return entry;
}

KeyState store_look_up_key(Store *store, Sender sender, const char *command, const Value *arguments, Error *error) {
    Bytes batch = {0};
    batch_put(&batch, sender, command, arguments);
    const BatchEntry entry = entry_at(&batch, 0);
    const KeyState state = receipts_look_up(&store->receipts, &entry, error);
    list_free(&batch);
    return state;
}

typedef struct {
    Receipts *receipts;
    uint64_t serial;
    Waiter waiter;
} KeyedWaiter;

static void on_keyed_command_done(void *context, const Error *error) {
    const KeyedWaiter keyed = *(KeyedWaiter *)context;
    free(context);
    receipts_settle(keyed.receipts, keyed.serial, error);
    keyed.waiter.done(keyed.waiter.context, error);
}

static Waiter with_receipt(Store *store, BatchEntry entry, Waiter waiter) {
    KeyedWaiter *keyed = allocate_zeroed(1, sizeof *keyed);
    *keyed = (KeyedWaiter){&store->receipts, receipts_add(&store->receipts, &entry), waiter};
    return (Waiter){on_keyed_command_done, keyed};
}

void store_submit(Store *store, Sender sender, const char *command, const Value *arguments, StoreDone *done,
                  void *context) {
    assert(store->stage == STAGE_RUNNING);
    if (!store->queued.count || is_full(&store->queued.items[store->queued.count - 1])) {
        list_push(&store->queued, (Batch){0});
        if (store->phase != SAVE_COPYING) atomic_store(&store->writer.commands_wait, true);
        store_loop_wake(store);
    }
    Batch *last = &store->queued.items[store->queued.count - 1];
    const uint32_t before = last->commands.count;
    batch_put(&last->commands, sender, command, arguments);
    store->counters.queued_bytes += last->commands.count - before;
    const Waiter waiter = {done, context};
    list_push(&last->waiters, sender.key ? with_receipt(store, entry_at(&last->commands, before), waiter) : waiter);
}

JournalEnd store_journal_end(const Store *store) {
    JournalEnd end = {.row = store->journal_id};
    put_bytes(&end.outcomes, store->outcomes.items, store->outcomes.count);
    return end;
}

void store_sync(Store *store, StoreDone *done, void *context) {
    assert(store->stage == STAGE_RUNNING);
    list_push(&store->to_sync, (Waiter){done, context});
    store_loop_wake(store);
}

void store_save(Store *store, StoreDone *done, void *context) {
    assert(store->stage == STAGE_RUNNING);
    list_push(&store->to_save, (Waiter){done, context});
    store_loop_wake(store);
}

uint32_t store_rewind_count(const Store *store) { return store->simulation.timeline; }
uint64_t store_stream(const Store *store) { return timeline_identity(&store->origin, store->simulation.timeline); }
bool store_is_rewinding(const Store *store) { return store->rewind != NULL; }

void store_rewind(Store *store, const char *user, RewindTarget target, StoreDone *done, void *context) {
    assert(store->stage == STAGE_RUNNING && !store->rewind);
    assert(target.tick <= store->simulation.world->tick && target.undone <= store->simulation.timeline);
    store->rewind = allocate_zeroed(1, sizeof *store->rewind);
    store->rewind->target = target;
    store->rewind->user = copy_string(user);
    store->rewinder = (Waiter){done, context};
    store_loop_wake(store);
}

void store_close(Store *store, StoreDone *done, void *context) {
    assert(store->stage == STAGE_RUNNING);
    store->stage = STAGE_DRAINING;
    if (store->rewind) atomic_store(&store->rewind->is_cancelled, true);
    store->closer = (Waiter){done, context};
    store_loop_wake(store);
}
