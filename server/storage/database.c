#include "server/storage/database.h"

#include "common/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    APPLICATION_ID = 0x41544D53, // "ATMS"
    LONG_LOG_BYTES = 2 << 20,
    SMALL_PAGE_BYTES = 4 << 10,
    LARGE_PAGE_BYTES = 32 << 10,
    BUSY_TIMEOUT_MS = 2000,
};

static const char schema[] =
    "CREATE TABLE origin(id INTEGER PRIMARY KEY, digest INTEGER NOT NULL, scratch INTEGER NOT NULL);"
    "CREATE TABLE journal(id INTEGER PRIMARY KEY, time INTEGER NOT NULL, tick INTEGER NOT NULL,"
    " rules INTEGER NOT NULL, hash INTEGER, commands BLOB, checksum INTEGER NOT NULL);"
    "CREATE TABLE checkpoints(id INTEGER PRIMARY KEY, time INTEGER NOT NULL, tick INTEGER NOT NULL,"
    " rules INTEGER NOT NULL, hash INTEGER NOT NULL, journal_id INTEGER NOT NULL, journal_bytes INTEGER NOT NULL,"
    " bytes INTEGER NOT NULL, parts INTEGER NOT NULL, checksum INTEGER NOT NULL);"
    "CREATE TABLE checkpoint_parts(checkpoint INTEGER NOT NULL, part INTEGER NOT NULL, checksum INTEGER NOT NULL,"
    " body BLOB NOT NULL, PRIMARY KEY(checkpoint, part));";

#define STATEMENTS(X)                                                                                                  \
    X(READ_APPLICATION, "PRAGMA application_id")                                                                       \
    X(READ_FORMAT, "PRAGMA user_version")                                                                              \
    X(READ_PAGE_SIZE, "PRAGMA page_size")                                                                              \
    X(READ_ORIGIN, "SELECT digest, scratch FROM origin")                                                               \
    X(WRITE_ORIGIN, "REPLACE INTO origin VALUES(1, ?, ?)")                                                             \
    X(APPEND_ROW, "INSERT INTO journal(id, time, tick, rules, checksum, hash, commands) VALUES(?, ?, ?, ?, ?, ?, ?)")  \
    X(SCAN_ROWS, "SELECT id, time, tick, rules, checksum, hash, commands FROM journal WHERE id > ? ORDER BY id")       \
    X(LAST_CHECKPOINT, "SELECT max((SELECT coalesce(max(id), 0) FROM checkpoints),"                                    \
                       " (SELECT coalesce(max(checkpoint), 0) FROM checkpoint_parts))")                                \
    X(WRITE_PART, "INSERT INTO checkpoint_parts VALUES(?, ?, ?, ?)")                                                   \
    X(READ_PART, "SELECT checksum, body FROM checkpoint_parts WHERE checkpoint = ? AND part = ?")                      \
    X(SEAL, "INSERT INTO checkpoints VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")                                            \
    X(FORGET, "DELETE FROM checkpoints WHERE id = ?")                                                                  \
    X(READ_CHECKPOINTS, "SELECT * FROM checkpoints ORDER BY id")                                                       \
    X(SWEEP_PARTS, "DELETE FROM checkpoint_parts WHERE rowid IN (SELECT rowid FROM checkpoint_parts"                   \
                   " WHERE checkpoint NOT IN (SELECT id FROM checkpoints) ORDER BY checkpoint DESC LIMIT 1)")          \
    X(SWEEP_ROWS, "DELETE FROM journal WHERE id IN (SELECT id FROM journal"                                            \
                  " WHERE id <= (SELECT min(journal_id) FROM checkpoints) ORDER BY id LIMIT 500)")                     \
    X(CUT_ROWS, "DELETE FROM journal WHERE id > ?")                                                                    \
    X(CUT_CHECKPOINTS, "DELETE FROM checkpoints WHERE journal_id > ? OR tick > ?")

#define X(name, sql) name,
typedef enum { STATEMENTS(X) STATEMENT_COUNT } Statement;
#undef X

#define X(name, sql) sql,
static const char *const statement_sql[] = {STATEMENTS(X)};
#undef X

struct Database {
    sqlite3 *sqlite;
    sqlite3_stmt *prepared[STATEMENT_COUNT];
    bool flushes; // whether a commit waits for the disk
    int log_pages, folded_pages;
    int64_t page_bytes;
};

static bool sqlite_failure(sqlite3 *sqlite, Error *error) {
    const int code = sqlite3_errcode(sqlite) & 0xFF, system = sqlite3_system_errno(sqlite);
    if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && system)
        return failure(error, ERROR_STORAGE, "%s (%s)", sqlite3_errmsg(sqlite), strerror(system));
    return failure(error, ERROR_STORAGE, "%s", sqlite3_errmsg(sqlite));
}

static bool execute(Database *database, const char *sql, Error *error) {
    return sqlite3_exec(database->sqlite, sql, NULL, NULL, NULL) == SQLITE_OK ||
           sqlite_failure(database->sqlite, error);
}

typedef struct {
    const int64_t *items;
    size_t count;
} Numbers;

#define NUMBERS(...) ((Numbers){(const int64_t[]){__VA_ARGS__}, COUNT_OF(((const int64_t[]){__VA_ARGS__}))})
#define NO_NUMBERS ((Numbers){0})

// Binds the first parameters. Returns NULL on failure.
static sqlite3_stmt *begin(Database *database, Statement which, Numbers numbers, Error *error) {
    sqlite3_stmt **statement = &database->prepared[which];
    if (!*statement && sqlite3_prepare_v2(database->sqlite, statement_sql[which], -1, statement, NULL) != SQLITE_OK) {
        sqlite_failure(database->sqlite, error);
        return NULL;
    }
    for (size_t i = 0; i < numbers.count; i++) sqlite3_bind_int64(*statement, (int)i + 1, numbers.items[i]);
    return *statement;
}

// `status` is that of the last step.
static bool end(sqlite3_stmt *statement, int status, Error *error) {
    const bool fine =
        status == SQLITE_ROW || status == SQLITE_DONE || sqlite_failure(sqlite3_db_handle(statement), error);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return fine;
}

typedef enum { COMMIT_TO_KERNEL, COMMIT_TO_DISK } Commit;

static bool commit(Database *database, sqlite3_stmt *statement, Commit how, Error *error) {
    if (!statement) return false;
    const bool flushes = how == COMMIT_TO_DISK;
    if (flushes != database->flushes &&
        !execute(database, flushes ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL", error))
        return false;
    database->flushes = flushes;
    return end(statement, sqlite3_step(statement), error);
}

// The first row's numbers, or zeros.
static bool read_numbers(Database *database, Statement which, int64_t *numbers, int count, Error *error) {
    sqlite3_stmt *statement = begin(database, which, NO_NUMBERS, error);
    if (!statement) return false;
    const int status = sqlite3_step(statement);
    for (int i = 0; i < count; i++) numbers[i] = status == SQLITE_ROW ? sqlite3_column_int64(statement, i) : 0;
    return end(statement, status, error);
}

// SQLite's own checks do not notice a changed bit in a value.
static int64_t checksum_of(Numbers numbers, const void *body, size_t size) {
    uint64_t seed = 0;
    for (size_t i = 0; i < numbers.count; i++) {
        uint8_t bytes[sizeof(uint64_t)];
        write_u64(bytes, (uint64_t)numbers.items[i]);
        seed = XXH3_64bits_withSeed(bytes, sizeof bytes, seed);
    }
    return (int64_t)XXH3_64bits_withSeed(body, size, seed);
}

static int note_log_length(void *context, sqlite3 *sqlite, const char *name, int pages) {
    (void)sqlite, (void)name;
    Database *database = context;
    if (pages < database->log_pages) database->folded_pages = 0;
    database->log_pages = pages;
    return SQLITE_OK;
}

bool database_log_is_long(const Database *database) {
    return (database->log_pages - database->folded_pages) * database->page_bytes >= LONG_LOG_BYTES;
}

// If a reader or a full disk prevents it, the log still holds everything.
void database_fold_log(Database *database) {
    sqlite3_wal_checkpoint_v2(database->sqlite, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
    database->folded_pages = database->log_pages;
}

bool database_drop_log(Database *database, Error *error) {
    return execute(database, "PRAGMA journal_mode = DELETE", error);
}

static bool check_format(Database *database, Error *error) {
    int64_t application = 0, format = 0;
    if (!read_numbers(database, READ_APPLICATION, &application, 1, error) ||
        !read_numbers(database, READ_FORMAT, &format, 1, error))
        return false;
    if (application != APPLICATION_ID || format < 1) return failure(error, ERROR_STORAGE, "it is not a stored world");
    return format <= STORAGE_FORMAT ||
           failure(error, ERROR_STORAGE,
                   "it is in storage format version %lld, from a newer release; atmosd " ATMOS_VERSION
                   " reads up to version %d",
                   (long long)format, STORAGE_FORMAT);
}

// SQLite gives the log the mode of the file, so this keeps both private.
static bool create_empty_file(const char *path, Error *error) {
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return (file >= 0 && close(file) == 0) || failure(error, ERROR_STORAGE, "%s", strerror(errno));
}

static bool check_is_there(const char *path, Error *error) {
    if (access(path, R_OK) == 0) return true;
    return failure(error, ERROR_STORAGE, "%s", errno == ENOENT ? "no world is stored there" : strerror(errno));
}

static bool open_file(const char *path, int flags, sqlite3 **sqlite, Error *error) {
    // Some builds of SQLite read a name that starts with "file:" as a URI.
    Text name = {0};
    text_printf(&name, "%s%s", path[0] == '/' ? "" : "./", path);
    const int status = sqlite3_open_v2(name.items, sqlite, flags | SQLITE_OPEN_NOMUTEX, NULL);
    list_free(&name);
    return status == SQLITE_OK || sqlite_failure(*sqlite, error);
}

static bool prepare(Database *database, DatabaseMode mode, Error *error) {
    sqlite3_busy_timeout(database->sqlite, BUSY_TIMEOUT_MS);
    if (!execute(database, "PRAGMA trusted_schema = OFF; PRAGMA cache_size = -256", error)) return false;
    if (mode == DATABASE_READ) return execute(database, "BEGIN", error) && check_format(database, error);
    if (mode == DATABASE_WRITE && !check_format(database, error)) return false;
    sqlite3_wal_hook(database->sqlite, note_log_length, database);
    // A new file is not in use until it is complete, so it needs no log.
    Text sql = {0};
    text_printf(&sql, "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = OFF; PRAGMA journal_size_limit = 4194304;");
    if (mode >= DATABASE_CREATE)
        text_printf(&sql,
                    "PRAGMA page_size = %d; PRAGMA journal_mode = OFF;"
                    "BEGIN; PRAGMA application_id = %d; PRAGMA user_version = %d; %s COMMIT",
                    mode == DATABASE_CREATE_LARGE ? LARGE_PAGE_BYTES : SMALL_PAGE_BYTES, APPLICATION_ID, STORAGE_FORMAT,
                    schema);
    else
        text_printf(&sql, "PRAGMA journal_mode = WAL");
    const bool prepared =
        execute(database, sql.items, error) && read_numbers(database, READ_PAGE_SIZE, &database->page_bytes, 1, error);
    list_free(&sql);
    return prepared;
}

Database *database_open(const char *path, DatabaseMode mode, Error *error) {
    Database *database = allocate_zeroed(1, sizeof *database);
    if ((mode >= DATABASE_CREATE ? create_empty_file : check_is_there)(path, error) &&
        open_file(path, mode == DATABASE_READ ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE, &database->sqlite,
                  error) &&
        prepare(database, mode, error))
        return database;
    database_close(database);
    return NULL;
}

void database_close(Database *database) {
    if (!database) return;
    for (int i = 0; i < STATEMENT_COUNT; i++) sqlite3_finalize(database->prepared[i]);
    sqlite3_close(database->sqlite);
    free(database);
}

bool database_copy(Database *database, const char *path, Error *error) {
    sqlite3 *copy = NULL;
    bool copied = create_empty_file(path, error) && open_file(path, SQLITE_OPEN_READWRITE, &copy, error);
    if (copied) {
        sqlite3_backup *backup = sqlite3_backup_init(copy, "main", database->sqlite, "main");
        const bool whole = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
        copied = (sqlite3_backup_finish(backup) == SQLITE_OK && whole) || sqlite_failure(copy, error);
    }
    sqlite3_close(copy);
    return copied;
}

uint64_t database_bytes(Database *database) {
    const char *path = sqlite3_db_filename(database->sqlite, "main");
    struct stat file;
    const uint64_t bytes = stat(path, &file) == 0 ? (uint64_t)file.st_size : 0;
    return bytes + (stat(sqlite3_filename_wal(path), &file) == 0 ? (uint64_t)file.st_size : 0);
}

bool origin_read(Database *database, Origin *origin, Error *error) {
    int64_t numbers[2] = {0};
    if (!read_numbers(database, READ_ORIGIN, numbers, 2, error)) return false;
    *origin = (Origin){(uint64_t)numbers[0], numbers[1] == 1};
    return true;
}

bool origin_write(Database *database, const Origin *origin, Error *error) {
    return commit(database, begin(database, WRITE_ORIGIN, NUMBERS((int64_t)origin->digest, origin->scratch), error),
                  COMMIT_TO_DISK, error);
}

static int64_t row_checksum(const JournalRow *row) {
    return checksum_of(NUMBERS(row->id, row->unix_time, (int64_t)row->tick, row->rules, row->has_hash,
                               row->has_hash ? (int64_t)row->hash : 0),
                       row->commands, row->command_bytes);
}

bool journal_append(Database *database, const JournalRow *row, Error *error) {
    const int64_t checksum = row_checksum(row);
    sqlite3_stmt *statement =
        begin(database, APPEND_ROW, NUMBERS(row->id, row->unix_time, (int64_t)row->tick, row->rules, checksum), error);
    if (!statement) return false;
    if (row->has_hash) sqlite3_bind_int64(statement, 6, (int64_t)row->hash);
    if (row->command_bytes) sqlite3_bind_blob64(statement, 7, row->commands, row->command_bytes, SQLITE_STATIC);
    return commit(database, statement, row->command_bytes ? COMMIT_TO_DISK : COMMIT_TO_KERNEL, error);
}

bool journal_scan(Database *database, int64_t id, JournalVisitor *visit, void *context, Error *error) {
    sqlite3_stmt *statement = begin(database, SCAN_ROWS, NUMBERS(id), error);
    if (!statement) return false;
    int status = 0;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        JournalRow row = {.id = sqlite3_column_int64(statement, 0),
                          .unix_time = sqlite3_column_int64(statement, 1),
                          .tick = (uint64_t)sqlite3_column_int64(statement, 2),
                          .rules = (uint32_t)sqlite3_column_int64(statement, 3),
                          .has_hash = sqlite3_column_type(statement, 5) != SQLITE_NULL};
        row.hash = (uint64_t)sqlite3_column_int64(statement, 5);
        row.commands = sqlite3_column_blob(statement, 6);
        row.command_bytes = (size_t)sqlite3_column_bytes(statement, 6);
        if (!visit(context, &row, row_checksum(&row) == sqlite3_column_int64(statement, 4))) break;
    }
    return end(statement, status, error);
}

bool checkpoint_next_id(Database *database, int64_t *id, Error *error) {
    if (!read_numbers(database, LAST_CHECKPOINT, id, 1, error)) return false;
    ++*id;
    return true;
}

bool checkpoint_write_part(Database *database, int64_t id, uint32_t number, const Bytes *part, Error *error) {
    const int64_t checksum = checksum_of(NUMBERS(id, number), part->items, part->count);
    sqlite3_stmt *statement = begin(database, WRITE_PART, NUMBERS(id, number, checksum), error);
    if (statement) sqlite3_bind_blob64(statement, 4, part->items, part->count, SQLITE_STATIC);
    return commit(database, statement, COMMIT_TO_KERNEL, error);
}

bool checkpoint_read_part(Database *database, int64_t id, uint32_t number, Bytes *part, Error *error) {
    sqlite3_stmt *statement = begin(database, READ_PART, NUMBERS(id, number), error);
    if (!statement) return false;
    const int status = sqlite3_step(statement);
    int64_t checksum = 0;
    part->count = 0;
    if (status == SQLITE_ROW) {
        checksum = sqlite3_column_int64(statement, 0);
        const void *body = sqlite3_column_blob(statement, 1);
        put_bytes(part, body, (size_t)sqlite3_column_bytes(statement, 1));
    }
    if (!end(statement, status, error)) return false;
    if (status != SQLITE_ROW) return failure(error, ERROR_STORAGE, "part %u is missing", number);
    return checksum == checksum_of(NUMBERS(id, number), part->items, part->count) ||
           failure(error, ERROR_STORAGE, "the checksum of part %u is wrong", number);
}

enum { CHECKPOINT_COLUMNS = 9 }; // before its checksum

bool checkpoint_seal(Database *database, const Checkpoint *checkpoint, Error *error) {
    const Numbers columns = NUMBERS(
        checkpoint->id, checkpoint->unix_time, (int64_t)checkpoint->tick, checkpoint->rules, (int64_t)checkpoint->hash,
        checkpoint->journal_id, (int64_t)checkpoint->journal_bytes, (int64_t)checkpoint->bytes, checkpoint->part_count);
    sqlite3_stmt *statement = begin(database, SEAL, columns, error);
    if (statement) sqlite3_bind_int64(statement, CHECKPOINT_COLUMNS + 1, checksum_of(columns, NULL, 0));
    return commit(database, statement, COMMIT_TO_DISK, error);
}

bool checkpoints_read(Database *database, Checkpoints *checkpoints, Error *error) {
    sqlite3_stmt *statement = begin(database, READ_CHECKPOINTS, NO_NUMBERS, error);
    if (!statement) return false;
    int status = 0;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        int64_t columns[CHECKPOINT_COLUMNS + 1];
        for (int i = 0; i <= CHECKPOINT_COLUMNS; i++) columns[i] = sqlite3_column_int64(statement, i);
        const int64_t checksum = checksum_of((Numbers){columns, CHECKPOINT_COLUMNS}, NULL, 0);
        list_push(checkpoints, (Checkpoint){.id = columns[0],
                                            .unix_time = columns[1],
                                            .tick = (uint64_t)columns[2],
                                            .rules = (uint32_t)columns[3],
                                            .hash = (uint64_t)columns[4],
                                            .journal_id = columns[5],
                                            .journal_bytes = (uint64_t)columns[6],
                                            .bytes = (uint64_t)columns[7],
                                            .part_count = (uint32_t)columns[8],
                                            .damaged = checksum != columns[CHECKPOINT_COLUMNS]});
    }
    return end(statement, status, error);
}

bool checkpoint_forget(Database *database, int64_t id, Error *error) {
    return commit(database, begin(database, FORGET, NUMBERS(id), error), COMMIT_TO_KERNEL, error);
}

// A part whose pages are damaged cannot be deleted. In this order it holds up no row and no later part.
bool database_sweep(Database *database, bool *more, Error *error) {
    static const Statement sweeps[] = {SWEEP_ROWS, SWEEP_PARTS};
    *more = false;
    for (size_t i = 0; i < COUNT_OF(sweeps) && !*more; i++) {
        if (!commit(database, begin(database, sweeps[i], NO_NUMBERS, error), COMMIT_TO_KERNEL, error)) return false;
        *more = sqlite3_changes(database->sqlite) > 0;
    }
    return true;
}

bool database_cut(Database *database, int64_t journal_id, uint64_t tick, Error *error) {
    return commit(database, begin(database, CUT_CHECKPOINTS, NUMBERS(journal_id, (int64_t)tick), error),
                  COMMIT_TO_KERNEL, error) &&
           commit(database, begin(database, CUT_ROWS, NUMBERS(journal_id), error), COMMIT_TO_KERNEL, error);
}
