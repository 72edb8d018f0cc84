// Re-running stored history from a checkpoint, checking it as it goes. Recovery, `replay` and `backup` all do this.
#pragma once

#include "server/storage/checkpoint.h"

typedef struct {
    // Set by the caller.
    Database *database;
    uint64_t from_tick; // start at the newest sound checkpoint that is not past this, or else at the oldest
    uint64_t to_tick;   // stop once this tick's commands have applied, or where history ends
    void *context;
    void (*warn)(void *context, const char *text);  // damage that was passed, or the first hash that differs
    void (*each_tick)(void *context, World *world); // may be NULL; at the end of each tick, the first too

    Simulation simulation;
    Checkpoints checkpoints; // those that could not be read are marked damaged
    uint32_t start, next_checkpoint;
    int64_t journal_id; // the last row passed
    uint64_t journal_bytes;
    uint64_t first_tick, commands;

    uint64_t hashes_matched, damaged_checkpoints, damaged_marks;
    bool is_cut;          // the journal cannot be followed past the present tick
    bool diverged;        // a hash differed
    uint32_t other_rules; // if not 0, some history was made under this rules version, and is unverified
    bool is_comparable;   // the present state should have the stored hashes
} Replay;

bool replay_begin(Replay *replay, Error *error); // loads the checkpoint to start from

// Fails if commands were lost to damage, and then leaves the world as it was before them.
bool replay_run(Replay *replay, Error *error);

void replay_free(Replay *replay);
