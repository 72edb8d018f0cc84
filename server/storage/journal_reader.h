// Reads the journal in order, for a replay. A read transaction keeps a running server from reusing its log, so rows
// are copied into memory in large runs, and no transaction stays open while they are replayed.
#pragma once

#include "common/base/arena.h"
#include "server/storage/journal.h"

typedef struct {
    JournalRow row;
    bool intact; // its checksum holds
    // Of this row's own commands. Empty if the next row, which holds them, is absent or damaged.
    const uint8_t *outcomes;
    size_t outcome_bytes;
} BufferedRow;

typedef enum { JOURNAL_HAS_MORE, JOURNAL_ENDED, JOURNAL_UNREADABLE } JournalRest;

typedef struct {
    Database *database;
    LIST(BufferedRow) rows;
    uint32_t next;
    Arena arena;
    size_t buffered_bytes;
    JournalRest rest; // what follows `rows`
} JournalReader;

// Reads the first run of the rows after `id`.
void journal_reader_start(JournalReader *reader, Database *database, int64_t id);

// The row lasts until the next call. After NULL, `rest` says why there is none.
const BufferedRow *journal_reader_next(JournalReader *reader);

bool journal_reader_is_at_end(const JournalReader *reader); // the row that it last gave is the last

void journal_reader_free(JournalReader *reader);
