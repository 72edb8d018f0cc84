// Running statements on a Database, for the files that define its tables.
#pragma once

#include "common/base/bytes.h"
#include "common/base/error.h"

#include <sqlite3.h>

typedef struct {
    const char *text;
    sqlite3_stmt *statement;
} PreparedStatement;

typedef struct Database {
    sqlite3 *sqlite;
    LIST(PreparedStatement) prepared;
    int last_failure; // SQLite's extended code
    bool is_draft;    // all of it is one transaction, which database_finish_draft commits
    bool has_begun_writing;
    bool commits_wait_for_disk;
    int folder_lock; // held by a reader that cannot use SQLite's own locks; otherwise -1
    int log_pages, folded_pages;
    int64_t page_bytes;
} Database;

typedef struct {
    const int64_t *items;
    size_t count;
} Numbers;

#define NUMBERS(...) ((Numbers){(const int64_t[]){__VA_ARGS__}, COUNT_OF(((const int64_t[]){__VA_ARGS__}))})
#define NO_NUMBERS ((Numbers){0})

// Records SQLite's last error, and returns false.
bool sql_failure(Database *database, Error *error);

bool sql_execute(Database *database, const char *text, Error *error);

// Binds the first parameters. Statements are cached by the address of `text`, so it must be a constant.
// Returns NULL on failure.
sqlite3_stmt *sql_prepare(Database *database, const char *text, Numbers numbers, Error *error);

// Makes the statement ready for its next use. `status` is that of its last step.
bool sql_finish(Database *database, sqlite3_stmt *statement, int status, Error *error);

typedef enum {
    COMMIT_TO_KERNEL, // outlives the process
    COMMIT_TO_DISK,   // outlives a power cut
} Commit;

// For the commits that follow. Inside a transaction it does nothing.
bool sql_choose_commit(Database *database, Commit how, Error *error);

// Runs a statement that writes. It returns false at once for NULL, so it can take the result of sql_prepare.
bool sql_commit(Database *database, sqlite3_stmt *statement, Commit how, Error *error);

// A column that an older storage format lacks reads as `fallback`.
int64_t sql_column(sqlite3_stmt *statement, int column, int64_t fallback);

// The numbers of the first row, with zeros for any that are not there.
bool sql_read_numbers(Database *database, const char *text, int64_t *numbers, int count, Error *error);

// Rows carry their own checksums, because SQLite does not notice a changed bit in a value.
int64_t sql_checksum(Numbers numbers, const void *body, size_t size);
