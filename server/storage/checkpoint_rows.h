// The tables that hold checkpoints. A checkpoint is its parts, each written in a small transaction, and exists only
// once it has been sealed with a row of its own. checkpoint.h says what is in the parts.
#pragma once

#include "server/storage/database.h"

typedef struct {
    int64_t id;
    int64_t unix_time;
    uint64_t tick, hash;
    int64_t journal_id;     // the last row that it includes
    uint64_t journal_bytes; // of every row up to that one, kept or not
    uint64_t bytes;
    uint32_t rules, part_count;
    uint32_t format; // of its parts. An upgraded database holds checkpoints of several formats
    uint32_t timeline;
    bool is_fork;    // a rewind made it, and its timeline begins with it
    uint32_t parent; // of a fork: the timeline that its world was taken from
    bool damaged;    // set on reading
} Checkpoint;

typedef LIST(Checkpoint) Checkpoints;

bool checkpoint_last_id(Database *database, int64_t *id, Error *error); // sealed or not
bool checkpoint_write_part(Database *database, int64_t id, uint32_t number, const Bytes *part, Error *error);
bool checkpoint_seal(Database *database, const Checkpoint *checkpoint, Error *error);

bool checkpoints_read(Database *database, Checkpoints *checkpoints, Error *error); // oldest first

// The same, except that if the table is damaged it reads the spare copy of each row, which is kept with the parts.
bool checkpoints_salvage(Database *database, Checkpoints *checkpoints, Error *error);

// True if a server has dropped it since it was read.
bool checkpoint_is_gone(Database *database, int64_t id);

// Replaces the contents of `part`, having checked its checksum.
bool checkpoint_read_part(Database *database, int64_t id, uint32_t number, Bytes *part, Error *error);

// Writes each row of a constant `query` that is a sound part, as far as the rows can be read. Returns false if a write
// fails.
bool checkpoint_adopt_parts(Database *database, const char *query);

// Deletes its row, and leaves its parts to be pruned.
bool checkpoint_forget(Database *database, int64_t id, Error *error);

// Deletes one part that belongs to no sealed checkpoint. Sets `found_any` if there was one.
bool checkpoint_prune_part(Database *database, bool *found_any, Error *error);
