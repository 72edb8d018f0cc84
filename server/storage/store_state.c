#include "server/storage/store_state.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#define IMPLIES(condition, consequence) (!(condition) || (consequence))

// It runs whenever store_loop.c has decided what comes next.
void store_check(const Store *store) {
    const WriterTask task = store->writer.task;
    const bool makes_checkpoint = store->phase == SAVE_COPYING || store->phase == SAVE_WRITING;
    const bool has_requests = store->queued.count || store->committing.waiters.count || store->held_replies.count ||
                              store->to_sync.count || store->to_save.count || store->rewind;

    // Closing.
    assert((store->stage == STAGE_RUNNING) == !store->closer.done);
    assert((store->stage == STAGE_CLOSED) == (task == TASK_CLOSE));
    assert(IMPLIES(store->stage > STAGE_DRAINING, !has_requests));
    assert(IMPLIES(store->stage == STAGE_CLOSED, store->phase == SAVE_IDLE && store->audit == AUDIT_DONE));

    // The journal.
    assert(IMPLIES(store->committing.waiters.count || store->syncing.count, task == TASK_ROW));
    assert(IMPLIES(store->held_replies.count, store->outcomes.count));
    assert(IMPLIES(store->outcomes.count, store->journal != JOURNAL_CURRENT || task == TASK_ROW));
    assert(IMPLIES(store->journal == JOURNAL_CURRENT && task != TASK_ROW && store->file != FILE_LOST,
                   store->counters.durable_tick == store->simulation.world->tick));
    assert(store->counters.durable_tick <= store->simulation.world->tick);

    // Checkpoints. A row would bring commands, which must not change a world that is being copied.
    assert(IMPLIES(store->phase == SAVE_COPYING, task != TASK_ROW && !store->cursor.is_done));
    assert(IMPLIES(store->phase == SAVE_COPYING, store->need == NEED_NONE));
    assert(IMPLIES(store->phase == SAVE_WRITING, store->cursor.is_done));
    assert(IMPLIES(store->saving.count || store->unwritten_bytes || task == TASK_PARTS, makes_checkpoint));
    assert(IMPLIES(task == TASK_SEAL, store->phase == SAVE_WRITING && !store->unwritten_bytes));
    assert(IMPLIES(task == TASK_PRUNE, store->phase == SAVE_PRUNING));
    assert(store->checkpoint.journal_id <= store->journal_id);

    // A rewind.
    assert(IMPLIES(store->writer.rewind, task == TASK_ROW && !store->committing.waiters.count && !makes_checkpoint));

    // The file.
    assert((store->audit == AUDIT_DONE) == !store->audited);
    assert(IMPLIES(store->file == FILE_LOST, store->counters.failing));
    (void)task;
    (void)makes_checkpoint;
    (void)has_requests;
}

void store_log(const Store *store, StoreLogLevel level, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (store->callbacks.log) store->callbacks.log(store->callbacks.context, level, text);
}

void store_free(Store *store) {
    simulation_free(&store->simulation);
    folder_unlock(&store->writer.folder);
    list_free(&store->queued);
    list_free(&store->outcomes);
    receipts_free(&store->receipts);
    free(store->recovery_note);
    free(store);
}
