// Writing a new database for a world, with as much of an old one's history as can be trusted. A first start, a backup,
// and the repair of a damaged or deleted file all do this.
#pragma once

#include "server/storage/checkpoint.h"

typedef struct {
    // Set by the caller.
    const Simulation *simulation;
    Origin origin;
    Database *source;   // NULL if there is no history
    int64_t journal_id; // the last row of the source that the simulation includes. Later rows are left out
    uint64_t journal_bytes;
    const Bytes *outcomes;      // of that row's commands
    int64_t current_checkpoint; // one in the source that equals the simulation, or 0

    // Results. `journal_id` and `journal_bytes` move on to the new database's last row.
    Checkpoint checkpoint; // the one that holds the simulation
    uint64_t oldest_tick;
    bool left_damage_behind;
} Rewrite;

// Blocks until `path` holds the whole database, which is not yet flushed to the disk. A failure leaves no file.
bool rewrite_database(Rewrite *rewrite, const char *path, Error *error);
