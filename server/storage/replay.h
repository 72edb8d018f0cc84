// Re-running stored history from a checkpoint, checking it as it goes. Recovery, `replay` and `backup` all do this.
#pragma once

#include "server/storage/batch.h"
#include "server/storage/checkpoint.h"
#include "server/storage/journal_reader.h"
#include "server/storage/timeline.h"

#include <stdatomic.h>

typedef LIST(CommandId) CommandIds;

typedef struct {
    // Set by the caller.
    Database *database;
    // Ticks are those of the present world's past, or with `has_timeline` of that timeline's, and the replay then ends
    // with that timeline at the latest.
    bool has_timeline;
    uint32_t timeline;
    uint64_t from_tick; // start at the newest sound checkpoint that is not past this, or else at the oldest
    uint64_t to_tick;   // stop once this tick's commands have applied, or where history ends
    CommandIds skipped; // commands not to apply. It starts before them all, and the stored hashes no longer hold
    const atomic_bool *is_cancelled; // may be NULL; once it is set, the replay stops as if at `to_tick`
    void *context;
    void (*warn)(void *context, const char *text);  // damage that was passed, or the first hash that differs
    void (*each_tick)(void *context, World *world); // may be NULL; at the end of each tick of that past, the first too
    void (*before_command)(void *context, CommandId id, const BatchEntry *entry, StoredOutcome outcome); // may be NULL

    Simulation simulation;
    Origin origin;
    Checkpoints checkpoints;
    Past past;
    uint32_t from_timeline, to_timeline; // those of `from_tick` and `to_tick`
    uint32_t start, next_checkpoint;     // in `checkpoints`
    JournalReader journal;
    int64_t journal_id; // the last row passed
    uint64_t journal_bytes;
    Bytes outcomes; // of that row's commands
    uint64_t first_tick;

    uint64_t commands, commands_skipped, rewinds;
    uint64_t commands_now_refused; // they were accepted under other rules
    uint64_t hashes_matched, damaged_checkpoints;
    bool found_damage;
    bool met_rewind;      // it stopped where `to_timeline` ends
    bool is_cut;          // the journal cannot be followed past the present tick
    bool diverged;        // a hash or an outcome differed
    uint32_t other_rules; // if not 0, some history was made under this rules version, and is unverified
    bool is_comparable;   // the present state should have the stored hashes
} Replay;

// Loads the checkpoint to start from. It passes over a damaged one, but fails at one that this release cannot read.
bool replay_begin(Replay *replay, Error *error);

// Fails if commands were lost to damage, and then leaves the world as it was before them.
bool replay_run(Replay *replay, Error *error);

// True if nothing has changed the world since the checkpoint that the replay began with.
bool replay_is_at_its_start(const Replay *replay);

void replay_free(Replay *replay);
