// The SQLite file: its tables, and the checksum on each row. One thread at a time may use a Database.
#pragma once

#include "common/base/bytes.h"
#include "common/base/error.h"

// Rises whenever an older release could not read what this one writes.
enum { STORAGE_FORMAT = 1 };

typedef struct Database Database;

typedef enum {
    DATABASE_WRITE,
    DATABASE_READ, // sees the file as it was when it was opened, whatever a server writes meanwhile
    DATABASE_CREATE,
    DATABASE_CREATE_LARGE, // large pages: a checkpoint takes fewer system calls, and each journal row more bytes
} DatabaseMode;

// Errors here give the cause and leave the path to the caller.
Database *database_open(const char *path, DatabaseMode mode, Error *error);
void database_close(Database *database); // a writer that is alone leaves everything in the one file

// A whole copy in a new file.
bool database_copy(Database *database, const char *path, Error *error);

uint64_t database_bytes(Database *database);

// Writes go to a log first. Folding it into the file waits for the disk, so the caller picks the moment.
bool database_log_is_long(const Database *database);
void database_fold_log(Database *database);

// Leaves one plain file, which can be read from a folder that cannot be written.
bool database_drop_log(Database *database, Error *error);

typedef struct {
    uint64_t digest; // of the world file
    bool scratch;    // nobody asked for it to be kept
} Origin;

bool origin_read(Database *database, Origin *origin, Error *error);
bool origin_write(Database *database, const Origin *origin, Error *error);

// Says that the world reached `tick`, where it had `hash`, and that `commands` were then applied. A row with no
// commands is a mark.
typedef struct {
    int64_t id; // from 1, with no gaps
    int64_t unix_time;
    uint64_t tick, hash;
    uint32_t rules;
    bool has_hash;
    const uint8_t *commands;
    size_t command_bytes;
} JournalRow;

static inline uint64_t journal_row_bytes(const JournalRow *row) { return row->command_bytes + 48; }

// A row with commands is flushed to the disk. A mark is only handed to the kernel, which outlives the process.
bool journal_append(Database *database, const JournalRow *row, Error *error);

// Calls `visit` for each row after `id` until it returns false. `intact` says whether the row's checksum holds.
typedef bool JournalVisitor(void *context, const JournalRow *row, bool intact);
bool journal_scan(Database *database, int64_t id, JournalVisitor *visit, void *context, Error *error);

typedef struct {
    int64_t id;
    int64_t unix_time;
    uint64_t tick, hash;
    int64_t journal_id;     // the last row that it includes
    uint64_t journal_bytes; // of every row up to that one, kept or not
    uint64_t bytes;
    uint32_t rules, part_count;
    bool damaged; // not stored: set on reading
} Checkpoint;

typedef LIST(Checkpoint) Checkpoints;

// A checkpoint is its parts, each written in a small transaction, and exists only once it has been sealed.
bool checkpoint_next_id(Database *database, int64_t *id, Error *error);
bool checkpoint_write_part(Database *database, int64_t id, uint32_t number, const Bytes *part, Error *error);
bool checkpoint_seal(Database *database, const Checkpoint *checkpoint, Error *error);
bool checkpoint_forget(Database *database, int64_t id, Error *error);

bool checkpoints_read(Database *database, Checkpoints *checkpoints, Error *error); // oldest first

// Replaces the contents of `part`, having checked its checksum.
bool checkpoint_read_part(Database *database, int64_t id, uint32_t number, Bytes *part, Error *error);

// Deletes a little of what no sealed checkpoint needs. Sets `more` if it found anything.
bool database_sweep(Database *database, bool *more, Error *error);

// Forgets the rows after `journal_id`, and the checkpoints that are past it or past `tick`.
bool database_cut(Database *database, int64_t journal_id, uint64_t tick, Error *error);
