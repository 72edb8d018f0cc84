// A durable world, driven from the libuv loop. Every change to the world goes through the store, which applies it
// with the code that recovery uses, so that a replay is exact. The disk is written from libuv's thread pool.
//
// The order of history is: tick N runs, the events scheduled for N apply, then the commands stamped N, as submitted.
// A batch of commands is stamped with the present tick as its commit begins, so no tick may run until it has been
// applied. Pause and rate are not state of the world, and are not stored with it.
#pragma once

#include "common/commands/schedule.h"
#include "server/storage/receipts.h"

#include <uv.h>

typedef struct Store Store;

typedef enum {
    STORE_CONTINUE, // recover the stored world if there is one; refuse if `digest` is not the one it was made from
    STORE_RESUME,   // the same, whatever the digest
    STORE_FRESH,    // move the stored world aside
    STORE_SCRATCH,  // for the demo: as STORE_FRESH, and the next start replaces this world unless it resumes it
} StoreStart;

typedef enum { STORE_LOG_INFO, STORE_LOG_WARNING, STORE_LOG_ERROR } StoreLogLevel;

// `text` may quote users' text, so escape it for a terminal.
typedef void StoreLog(void *context, StoreLogLevel level, const char *text);

// Any may be NULL.
typedef struct {
    void *context;
    StoreLog *log; // recovery, damage, and a disk that fills or clears
    // Called when store_may_tick has turned true again, and before the next batch is stamped: run an overdue tick
    // here, so that a stream of commands cannot starve the ticks.
    void (*ticks_released)(void *context);
    // The world's files were deleted, and have been written afresh. The folder's other files may be gone too.
    void (*folder_restored)(void *context);
    // A command has been tried, which took `spent_ns`. It comes before the command's own StoreDone.
    void (*command_tried)(void *context, const Deed *deed, uint64_t spent_ns);
    // A rewind has put another World in the place of the old, which is freed when this returns.
    void (*world_replaced)(void *context);
} StoreCallbacks;

enum { DEFAULT_HISTORY_BYTES = 128 << 20 };

typedef struct {
    const char *directory; // exists already
    StoreStart start;

    // What the world file describes, at tick 0 with no event applied yet. The store takes `world` and the contents
    // of `schedule`, even when it fails. They may be NULL with STORE_RESUME if store_exists.
    World *world;
    Schedule *schedule;
    uint64_t digest;

    uint64_t history_bytes; // kept beside the two newest checkpoints; 0 for the default
    StoreCallbacks callbacks;
} StoreOptions;

bool store_exists(const char *directory);
bool store_is_kept(const char *directory); // it exists, and was not made as scratch

// Locks the folder against a second server, then recovers the world or stores the new one. It blocks meanwhile.
// Bind sockets before it, so that a start that fails moves nothing aside, and write to the folder only after it.
// A changed world file is ERROR_BAD_REQUEST; anything else is ERROR_STORAGE. Returns NULL on failure.
Store *store_open(uv_loop_t *loop, const StoreOptions *options, Error *error);

// Read it freely, and change it only through the store. It is good until a rewind, or until store_close calls back.
World *store_world(const Store *store);

uint32_t store_rewind_count(const Store *store); // in all of this world's life, so also the number of the last one
uint64_t store_stream(const Store *store); // changes with each rewind, and is another for each new world or backup

// False while a batch is being committed or a rewind made, while the world is being copied out for a checkpoint, and
// while the disk is so slow that a crash would lose over a second of ticks.
bool store_may_tick(const Store *store);

// Runs one tick and its events. Progress and checkpoints are written as the loop turns, so in a long run of ticks
// let it turn every few milliseconds.
void store_tick(Store *store);

// Called exactly once, from the loop, and never from inside the call that was given it. `error` is NULL on success.
typedef void StoreDone(void *context, const Error *error);

// Commits a command of the command table, applies it, and then calls `done`, in the order of submission.
// `arguments` is the request's list of parameters; it and `sender` are copied. Commands submitted in
// one turn of the loop, or during a commit, share one commit. ERROR_STORAGE means that it was neither stored nor
// applied, as on a full disk. ERROR_IO means that it was not applied, but that a restart may still apply it.
// The queue has no limit of its own: see StoreCounters.queued_bytes.
void store_submit(Store *store, Sender sender, const char *command, const Value *arguments, StoreDone *done,
                  void *context);

// Submit a command that has a key only if this has just given KEY_NEW.
KeyState store_look_up_key(Store *store, Sender sender, const char *command, const Value *arguments, Error *error);

// For reading the journal on another connection. The caller frees `outcomes`.
JournalEnd store_journal_end(const Store *store);

// Calls `done` once the present tick is on disk: for the replies to `pause` and `step`.
void store_sync(Store *store, StoreDone *done, void *context);

// Calls `done` once a checkpoint that holds at least the present state is on disk.
void store_save(Store *store, StoreDone *done, void *context);

typedef struct {
    uint64_t tick;   // the end of this tick, which is not past the present one
    uint32_t undone; // or, unless it is 0: just before the rewind of this number
} RewindTarget;

// Puts the world back, and calls `done` once that is on the disk. ERROR_IO and ERROR_STORAGE are as for a command.
// Only one may be under way.
void store_rewind(Store *store, const char *user, RewindTarget target, StoreDone *done, void *context);
bool store_is_rewinding(const Store *store);

// Finishes all that was asked for, writes a last checkpoint, frees the store with its world, and calls `done`, with
// an error if progress could not be stored. Call nothing else on the store after this.
void store_close(Store *store, StoreDone *done, void *context);

typedef struct {
    uint64_t commits, commands, commands_refused; // refused: because the disk failed
    uint64_t checkpoints, checkpoints_damaged, write_failures;
    uint64_t bytes_written, database_bytes, queued_bytes;
    uint64_t durable_tick, checkpoint_tick, oldest_tick;
    double commit_seconds;             // in all
    double longest_checkpoint_pause_s; // the longest that copying out a checkpoint has kept ticks from running
    double recovery_seconds;
    bool recovered; // the world came from the disk, not from the file
    bool failing;   // the last write failed
} StoreCounters;

const StoreCounters *store_counters(const Store *store);
