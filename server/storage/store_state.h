// The inside of a Store.
//
// The store owns the world, on the loop's thread, and one Writer, which runs one task at a time on another thread.
// startup.c makes a store, store.c takes requests and only records them, and store_loop.c picks each next task.
//
// A command is queued in a batch. The batch is committed as a journal row, then applied, then answered. Its outcomes
// go into the next row. An accepted command is answered at once, but a refused one, with all behind it, only when that
// next row is on the disk: until then a crash would leave the command to be decided again, perhaps by another release.
//
// The store's state is six things that change independently. store_check asserts how they fit together.
//
//   stage        RUNNING -> DRAINING -> LAST_ROW -> LAST_CHECKPOINT -> CLOSED
//   journal      CURRENT <-> BEHIND -> STALLED, and back when a row has been written
//   phase        IDLE -> COPYING -> WRITING -> PRUNING -> IDLE, for each checkpoint; a failure skips to PRUNING
//   need         NONE -> AT_CLOSE -> NOW, and back to NONE when a checkpoint begins
//   file         SOUND -> DAMAGED or LOST, and back when repair.c has written a new one
//   audit        RUNNING -> OBSOLETE -> DONE, once, after a recovery
//
// A rewind waits until no checkpoint is being made, and then takes the next row in place of a batch (rewind.h).
//
// Ticks wait while a batch is being committed, from the request for a rewind to its end, while the journal is STALLED,
// and during COPYING.
#pragma once

#include "server/storage/checkpoint.h"
#include "server/storage/pace.h"
#include "server/storage/store.h"
#include "server/storage/writer.h"

typedef enum {
    STAGE_RUNNING,
    STAGE_DRAINING,        // store_close was called, and earlier requests are being finished
    STAGE_LAST_ROW,        // the last tick has had its one try at being written
    STAGE_LAST_CHECKPOINT, // and so has the last checkpoint
    STAGE_CLOSED,          // the writer is closing the database
} Stage;

typedef enum {
    JOURNAL_CURRENT, // every tick and outcome is in a row that is written, or is being written
    JOURNAL_BEHIND,  // some are not, since `behind_since_ms`
    JOURNAL_STALLED, // for so long that ticks wait for the next row
} JournalState;

typedef enum {
    SAVE_IDLE,
    SAVE_COPYING, // the world is being copied into parts, and must not change
    SAVE_WRITING, // the copy is complete, and is being written and sealed
    SAVE_PRUNING, // no checkpoint may begin, since its parts would be taken for leftovers
} SavePhase;

typedef enum {
    NEED_NONE,     // the newest checkpoint, which may still be unfinished, equals the world
    NEED_AT_CLOSE, // the world has changed since, and the journal covers that
    NEED_NOW,      // the last one failed, or the world was stored under other rules
} CheckpointNeed;

typedef enum {
    FILE_SOUND,
    FILE_DAMAGED, // it is still written to, as far as that works
    FILE_LOST,    // deleted or replaced, so every write fails
} FileState;

typedef enum {
    AUDIT_DONE,
    AUDIT_RUNNING,  // another thread is reading the whole file, for damage that recovery had no need to touch
    AUDIT_OBSOLETE, // it is still running, on a file that has since been replaced
} AuditState;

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

typedef struct {
    Waiter waiter;
    Error refusal; // its code is ERROR_NONE if the command was accepted
} HeldReply;

struct Store {
    Simulation simulation;
    StoreCounters counters;
    StoreCallbacks callbacks;
    Origin origin; // the loop's own copy

    Stage stage;
    JournalState journal;
    SavePhase phase;
    CheckpointNeed need;
    FileState file;
    AuditState audit;

    // Times that end in _ms are by the loop's clock.
    uv_timer_t timer;
    uv_work_t work;
    Writer writer; // only `task` and `commands_wait` may be used while it runs
    WriterTask last_task;
    uint64_t last_task_ms;
    Error last_failure;
    Waiter closer;

    LIST(Batch) queued; // oldest first
    Batch committing;
    Bytes outcomes; // of the commands in the last row
    LIST(HeldReply) held_replies;
    Waiters to_sync, syncing;
    Receipts receipts;
    Rewind *rewind; // NULL unless one has been asked for. It is the writer's while `writer.rewind` is set
    Waiter rewinder;

    int64_t journal_id; // of the last row written
    uint64_t journal_bytes;
    uint64_t next_mark_ms;
    uint64_t behind_since_ms;
    uint64_t row_since_ms; // the first change that the row being written covers
    uint64_t next_hash_ns, commit_start_ns;

    Checkpoint checkpoint;      // the one being made, or the last
    int64_t last_checkpoint_id; // the highest that any row or part in the file has
    CheckpointCursor cursor;
    Pace pace;
    Parts parts; // not yet handed to the writer
    uint64_t unwritten_bytes, copy_start_ns;
    uint64_t checkpoint_retry_ms; // 0 unless the last one failed
    Waiters to_save, saving;
    uint64_t replay_ns; // what it took to get here from the last checkpoint

    uint64_t repair_retry_ms;
    uv_work_t audit_work;
    Database *audited;
    bool audit_found_damage;
    char *recovery_note; // the path of the note that recovery left, until the world has got past it
};

void store_check(const Store *store);

__attribute__((format(printf, 3, 4))) void store_log(const Store *store, StoreLogLevel level, const char *format, ...);

void store_free(Store *store); // all but its database
