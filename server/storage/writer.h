// One task on the disk, on a thread of libuv's pool. The loop fills a Writer in, leaves it alone while it runs, and
// then reads the results.
#pragma once

#include "server/storage/checkpoint.h"
#include "server/storage/folder.h"
#include "server/storage/journal.h"
#include "server/storage/rewind.h"

#include <stdatomic.h>

typedef enum {
    TASK_NONE,
    TASK_ROW,   // appends `row`
    TASK_PARTS, // writes some of `parts`
    TASK_SEAL,  // seals `checkpoint`
    TASK_PRUNE, // deletes some of what is no longer kept
    TASK_FOLD,  // folds the log into the file
    TASK_WATCH, // only looks for the files, as every task does
    TASK_CLOSE,
} WriterTask;

typedef enum {
    WRITE_SUCCEEDED,
    WRITE_FAILED,
    WRITE_FOUND_DAMAGE,
    WRITE_FOUND_FILES_LOST,
} WriteResult;

// What the next start would find under the id of `row`.
typedef enum {
    ROW_ABSENT,
    ROW_STORED,
    ROW_VOIDED,  // the write failed late, so the row was stored again without its commands
    ROW_UNKNOWN, // that failed too
} RowFate;

typedef struct {
    Database *database;
    Folder folder;
    Origin origin;
    uint64_t history_bytes;
    atomic_bool commands_wait; // set by the loop at any time, to end a long task early

    WriterTask task;
    JournalRow row;
    bool must_flush_row;      // to show that a disk which has failed works again
    int64_t keeps_rows_since; // pruning spares rows of this time or later, for the keys of `once` in them
    Rewind *rewind;           // NULL unless the row is to carry one
    Checkpoint checkpoint;
    Parts parts; // freed as they are written
    uint32_t next_part, part_number;

    WriteResult result;
    RowFate row_fate;
    bool has_more_to_prune;
    Error error;
    uint64_t bytes_written, database_bytes, oldest_tick;
} Writer;

void writer_run(Writer *writer);
