// The inside of a Store, shared by the code that opens one and the code that runs it.
#pragma once

#include "server/storage/checkpoint.h"
#include "server/storage/folder.h"
#include "server/storage/store.h"
#include "server/storage/writer.h"

typedef struct {
    StoreDone *done;
    void *context;
} Waiter;

typedef LIST(Waiter) Waiters;

// Commands, and one waiter for each.
typedef struct {
    Bytes commands;
    Waiters waiters;
} Batch;

typedef enum {
    SAVE_IDLE,
    SAVE_COPYING, // the world must not change
    SAVE_WRITING,
} SavePhase;

struct Store {
    Simulation simulation;
    Folder folder;
    StoreCounters counters;
    void *context;
    StoreLog *log;
    void (*ticks_released)(void *context);

    uv_timer_t timer;
    uv_work_t work;
    Writer writer;
    bool is_writing;
    bool is_checkpoints_turn; // so that a stream of commands cannot starve a checkpoint

    LIST(Batch) queued; // oldest first
    Batch committing;
    Waiters to_sync, syncing;

    int64_t journal_id; // of the last row written
    uint64_t journal_bytes;
    uint64_t row_time_ms; // by the loop's clock
    uint64_t next_hash_ns, commit_start_ns;
    bool needs_mark;                          // the world has changed since the last row
    uint64_t unmarked_since_ms, row_since_ms; // the first change since that row, and the first that it covers
    bool is_behind;                           // ticks wait for the next row

    SavePhase save_phase;
    Checkpoint checkpoint; // the one in hand, or the last
    CheckpointCursor cursor;
    Parts parts; // not yet handed to the writer
    uint64_t unwritten_bytes, copy_start_ns;
    uint64_t retry_time_ms; // after a checkpoint has failed
    Waiters to_save, saving;
    uint64_t replay_ns; // what it took to get here from the last checkpoint
    bool needs_checkpoint, has_unsaved_changes;

    Waiter closer; // set once it is closing
    bool tried_last_mark, tried_last_checkpoint;
    Error last_failure;
};

__attribute__((format(printf, 3, 4))) void store_log(const Store *store, StoreLogLevel level, const char *format, ...);
void store_start(Store *store, uv_loop_t *loop);
void store_free(Store *store); // all but its database
