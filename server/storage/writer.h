// One spell of writing, on a thread of libuv's pool. The loop fills a Writer in, leaves it alone while it runs, and
// then reads the results.
#pragma once

#include "server/storage/database.h"

#include <stdatomic.h>

typedef LIST(Bytes) Parts;

typedef enum {
    WRITE_ROW,        // `row`
    WRITE_CHECKPOINT, // some of `parts`; or, when none is left, the seal
    WRITE_SWEEP,      // deletes what is no longer kept
    WRITE_FOLD,       // only folds the log
    WRITE_CLOSE,
} WriterTask;

typedef struct {
    Database *database;
    uint64_t history_bytes;
    atomic_bool is_awaited; // set by the loop at any time: commands are waiting, so stop soon

    WriterTask task;
    JournalRow row;
    Checkpoint checkpoint;
    Parts parts; // freed as they are written
    uint32_t next_part, part_number;

    bool succeeded, sealed, needs_sweep;
    Error error;
    uint64_t bytes_written, database_bytes, oldest_tick;
} Writer;

void writer_run(Writer *writer);

void parts_clear(Parts *parts);
