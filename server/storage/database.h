// The SQLite file: opening it, its storage format and its log. One thread at a time may use a Database.
// journal.h and checkpoint_rows.h read and write its main tables.
#pragma once

#include "common/base/bytes.h"
#include "common/base/error.h"

// Rises whenever an older release could not read what this one writes.
enum { STORAGE_FORMAT = 2 };

enum { SMALL_PAGE_BYTES = 4 << 10, LARGE_PAGE_BYTES = 32 << 10 };

typedef struct Database Database;

typedef enum {
    DATABASE_WRITE,
    DATABASE_READ, // also works in a folder that cannot be written, if no server runs there
    DATABASE_DRAFT,
    DATABASE_LARGE_DRAFT, // large pages: a checkpoint takes fewer system calls, and each journal row more bytes
} DatabaseMode;

bool database_is_readable(const char *path, Error *error); // it exists, and this user may read it

// Errors here give the cause and leave the path to the caller. A draft is a new file that nothing else uses yet.
Database *database_open(const char *path, DatabaseMode mode, Error *error);
bool database_finish_draft(Database *database, Error *error);

void database_close(Database *database);   // a writer leaves everything in the one file
void database_abandon(Database *database); // touches no file, for when its path now belongs to another

// Call it before each write. The first call brings an older file to STORAGE_FORMAT, so that older releases refuse it,
// and clears Origin.final_checkpoint.
bool database_begin_writing(Database *database, Error *error);

// Writes between these two reach the disk together or not at all. The second returns true if they have.
bool database_begin_transaction(Database *database, Error *error);
bool database_end_transaction(Database *database, bool keep, Error *error);

// Reads between these two see one moment. A server's log grows meanwhile, so do nothing slow between them.
void database_begin_reading(Database *database);
void database_end_reading(Database *database);

// About the last statement that failed.
bool database_failure_is_damage(const Database *database);
bool database_failure_may_have_committed(const Database *database);

// Reads every page, and returns true if the file's structure is broken.
bool database_has_broken_pages(Database *database);

// Writes go to a log first. Folding it into the file waits for the disk, so the caller picks the moment.
bool database_log_is_long(const Database *database);
void database_fold_log(Database *database);

typedef struct {
    uint64_t digest; // of the world file; 0 if damage has lost it
    bool scratch;    // nobody asked for this world to be kept
    // After a clean stop, the checkpoint that holds everything; otherwise 0. It is the only proof that an unreadable
    // end of the journal held no command.
    int64_t final_checkpoint;
    uint64_t identity; // random, and new in a backup. 0 in a world that 0.1.0 made
} Origin;

uint64_t origin_new_identity(void);
bool origin_read(Database *database, Origin *origin, Error *error);
bool origin_write(Database *database, const Origin *origin, Error *error);
