// The journal's rows. batch.h describes the commands and outcomes inside them.
#pragma once

#include "server/storage/database.h"

// Says that the world reached `tick`, where it had `hash`, and that `commands` were then tried. A row with no
// commands is a mark.
typedef struct {
    int64_t id; // from 1, with no gaps
    int64_t unix_time;
    uint64_t tick, hash;
    uint32_t rules;
    uint32_t format; // the storage format that `commands` are in
    bool has_hash;
    const uint8_t *commands;
    // Of the commands in the row before this one. A row is committed before its commands are tried, so it cannot hold
    // their outcomes itself.
    const uint8_t *outcomes;
    size_t command_bytes, outcome_bytes;
} JournalRow;

JournalRow journal_mark(int64_t id, uint64_t tick); // made now, by this release
uint64_t journal_row_bytes(const JournalRow *row);

// A row with commands or refusals is flushed to the disk. Any other is only handed to the kernel.
bool journal_append(Database *database, const JournalRow *row, Error *error);

// Writes the last row again, whether or not an earlier try was committed, and always flushes it to the disk.
bool journal_replace(Database *database, const JournalRow *row, Error *error);

// Calls `visit` for each row after `id` until it returns false. `intact` says whether the row's checksum holds.
// The row's bytes last until `visit` returns.
typedef bool JournalVisitor(void *context, const JournalRow *row, bool intact);
bool journal_scan(Database *database, int64_t id, JournalVisitor *visit, void *context, Error *error);

// Deletes a few of the rows that the oldest checkpoint includes, and that are from before `unix_time`.
// Sets `found_any` if there were some.
bool journal_prune(Database *database, int64_t unix_time, bool *found_any, Error *error);
