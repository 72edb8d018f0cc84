#include "server/storage/database.h"

#include "common/base/text.h"
#include "server/storage/folder.h"
#include "server/storage/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <uv.h>

enum {
    APPLICATION_ID = 0x41544D53, // "ATMS"
    LONG_LOG_BYTES = 2 << 20,
    BUSY_TIMEOUT_MS = 2000,
};

// Item N turns format N into format N + 1. A new file goes through all of them, so it is the same as an upgraded one.
// Columns are only ever added at the end, which lets readers take `SELECT *` from a file of any format.
static const char *const upgrades[STORAGE_FORMAT] = {
    "CREATE TABLE origin(id INTEGER PRIMARY KEY, digest INTEGER NOT NULL, scratch INTEGER NOT NULL);"
    "CREATE TABLE journal(id INTEGER PRIMARY KEY, time INTEGER NOT NULL, tick INTEGER NOT NULL,"
    " rules INTEGER NOT NULL, hash INTEGER, commands BLOB, checksum INTEGER NOT NULL);"
    "CREATE TABLE checkpoints(id INTEGER PRIMARY KEY, time INTEGER NOT NULL, tick INTEGER NOT NULL,"
    " rules INTEGER NOT NULL, hash INTEGER NOT NULL, journal_id INTEGER NOT NULL, journal_bytes INTEGER NOT NULL,"
    " bytes INTEGER NOT NULL, parts INTEGER NOT NULL, checksum INTEGER NOT NULL);"
    "CREATE TABLE checkpoint_parts(checkpoint INTEGER NOT NULL, part INTEGER NOT NULL, checksum INTEGER NOT NULL,"
    " body BLOB NOT NULL, PRIMARY KEY(checkpoint, part));",

    "ALTER TABLE origin ADD final_checkpoint INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE origin ADD identity INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE journal ADD format INTEGER NOT NULL DEFAULT 1;"
    "ALTER TABLE journal ADD outcomes BLOB;"
    "ALTER TABLE checkpoints ADD format INTEGER NOT NULL DEFAULT 1;"
    "ALTER TABLE checkpoints ADD timeline INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE checkpoints ADD parent INTEGER NOT NULL DEFAULT -1;",
};

static bool read_format(Database *database, int64_t *format, Error *error) {
    return sql_read_numbers(database, "PRAGMA user_version", format, 1, error);
}

static bool check_format(Database *database, Error *error) {
    int64_t application = 0, format = 0;
    if (!sql_read_numbers(database, "PRAGMA application_id", &application, 1, error) ||
        !read_format(database, &format, error))
        return false;
    if (application != APPLICATION_ID || format < 1) return failure(error, ERROR_STORAGE, "it is not a stored world");
    return format <= STORAGE_FORMAT ||
           failure(error, ERROR_STORAGE,
                   "it is in storage format version %lld, from a newer release; atmosd " ATMOS_VERSION
                   " reads up to version %d",
                   (long long)format, STORAGE_FORMAT);
}

static bool upgrade(Database *database, Error *error) {
    int64_t format = 0;
    bool upgraded = read_format(database, &format, error);
    for (; upgraded && format < STORAGE_FORMAT; format++) {
        Text text = {0};
        text_printf(&text, "%s PRAGMA user_version = %d", upgrades[format], (int)format + 1);
        upgraded = sql_execute(database, text.items, error);
        list_free(&text);
    }
    return upgraded;
}

bool database_begin_writing(Database *database, Error *error) {
    if (database->has_begun_writing) return true;
    database->has_begun_writing =
        sql_execute(database, "BEGIN IMMEDIATE", error) && upgrade(database, error) &&
        sql_execute(database, "UPDATE origin SET final_checkpoint = 0 WHERE final_checkpoint <> 0; COMMIT", error);
    if (!database->has_begun_writing) sqlite3_exec(database->sqlite, "ROLLBACK", NULL, NULL, NULL);
    return database->has_begun_writing;
}

bool database_begin_transaction(Database *database, Error *error) {
    return sql_choose_commit(database, COMMIT_TO_DISK, error) && sql_execute(database, "BEGIN IMMEDIATE", error);
}

bool database_end_transaction(Database *database, bool keep, Error *error) {
    if (keep && sql_execute(database, "COMMIT", error)) return true;
    sqlite3_exec(database->sqlite, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

// If this fails, each read is a transaction of its own, and reports the cause.
void database_begin_reading(Database *database) { sqlite3_exec(database->sqlite, "BEGIN", NULL, NULL, NULL); }
void database_end_reading(Database *database) { sqlite3_exec(database->sqlite, "ROLLBACK", NULL, NULL, NULL); }

bool database_failure_is_damage(const Database *database) {
    const int code = database->last_failure & 0xFF;
    // Only damage can hide a row from the start, and so make its id clash with a new row's.
    return code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_CONSTRAINT ||
           database->last_failure == SQLITE_IOERR_READ;
}

// SQLite writes a commit to the log, flushes it and then indexes it. After a failure in the last two steps it reports
// an error, but leaves the commit in the log, where the next start would find it.
bool database_failure_may_have_committed(const Database *database) {
    const int code = database->last_failure & 0xFF;
    return code == SQLITE_NOMEM || (code == SQLITE_IOERR && database->last_failure != SQLITE_IOERR_WRITE);
}

bool database_has_broken_pages(Database *database) {
    int64_t is_broken = 0;
    if (sql_read_numbers(database, "SELECT quick_check <> 'ok' FROM pragma_quick_check", &is_broken, 1, NULL))
        return is_broken;
    return database_failure_is_damage(database);
}

static int note_log_length(void *context, sqlite3 *sqlite, const char *name, int pages) {
    (void)sqlite;
    (void)name;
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

static void disconnect(Database *database) {
    for (uint32_t i = 0; i < database->prepared.count; i++) sqlite3_finalize(database->prepared.items[i].statement);
    list_free(&database->prepared);
    sqlite3_close(database->sqlite);
    database->sqlite = NULL;
}

// Always a URI, since some builds of SQLite read a plain name that starts with "file:" as one.
static bool connect_to(Database *database, const char *path, int flags, const char *parameters, Error *error) {
    Text uri = {0};
    text_printf(&uri, "file:%s", path[0] == '/' ? "" : "./");
    for (const char *at = path; *at; at++) text_printf(&uri, "%%%02X", (unsigned char)*at);
    text_printf(&uri, "?%s", parameters);
    const int status =
        sqlite3_open_v2(uri.items, &database->sqlite, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
    list_free(&uri);
    if (status != SQLITE_OK) return sql_failure(database, error);
    sqlite3_busy_timeout(database->sqlite, BUSY_TIMEOUT_MS);
    sqlite3_db_config(database->sqlite, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    return true;
}

static bool limit_cache(Database *database, Error *error) {
    return sql_execute(database, "PRAGMA cache_size = -256", error);
}

// SQLite's readers share an index of the log, in a file that cannot be made in a read-only folder or on a full disk.
// With the folder's lock no server can start, so this reader needs neither that file nor SQLite's locks.
static bool open_without_writing(Database *database, const char *path, Error *error) {
    if (!folder_lock_for_reading(path, &database->folder_lock)) return false;
    const bool has_log = path_exists(sqlite3_filename_wal(sqlite3_db_filename(database->sqlite, "main")));
    disconnect(database);
    if (!connect_to(database, path, SQLITE_OPEN_READONLY, has_log ? "vfs=unix-none" : "immutable=1", error))
        return false;
    sqlite3_db_config(database->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    return sql_execute(database, "PRAGMA locking_mode = EXCLUSIVE", error) && check_format(database, error);
}

static bool open_reader(Database *database, const char *path, Error *error) {
    if (!connect_to(database, path, SQLITE_OPEN_READONLY, "", error)) return false;
    if (check_format(database, error)) return limit_cache(database, error);
    const int code = database->last_failure & 0xFF;
    const bool cannot_write =
        code == SQLITE_CANTOPEN || code == SQLITE_READONLY || code == SQLITE_IOERR || code == SQLITE_FULL;
    return cannot_write && open_without_writing(database, path, error) && limit_cache(database, error);
}

static bool open_writer(Database *database, const char *path, Error *error) {
    if (!connect_to(database, path, SQLITE_OPEN_READWRITE, "", error) || !check_format(database, error)) return false;
    sqlite3_wal_hook(database->sqlite, note_log_length, database);
    // The last statement is there to create the log.
    return limit_cache(database, error) &&
           sql_execute(database,
                       "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = OFF; PRAGMA journal_size_limit = 4194304;"
                       "PRAGMA journal_mode = WAL; PRAGMA user_version",
                       error) &&
           sql_read_numbers(database, "PRAGMA page_size", &database->page_bytes, 1, error);
}

static bool open_draft(Database *database, const char *path, int page_bytes, Error *error) {
    // SQLite gives the log the mode of the file, so this keeps both private.
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0 || close(file) != 0) return failure(error, ERROR_STORAGE, "%s", strerror(errno));
    database->is_draft = true;
    Text text = {0};
    text_printf(&text,
                "PRAGMA page_size = %d; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                "BEGIN; PRAGMA application_id = %d",
                page_bytes, APPLICATION_ID);
    const bool opened = connect_to(database, path, SQLITE_OPEN_READWRITE, "", error) && limit_cache(database, error) &&
                        sql_execute(database, text.items, error) && upgrade(database, error);
    list_free(&text);
    return opened;
}

bool database_is_readable(const char *path, Error *error) {
    return access(path, R_OK) == 0 ||
           failure(error, ERROR_STORAGE, "%s", errno == ENOENT ? "no world is stored there" : strerror(errno));
}

static bool open_in_mode(Database *database, const char *path, DatabaseMode mode, Error *error) {
    if (mode == DATABASE_DRAFT) return open_draft(database, path, SMALL_PAGE_BYTES, error);
    if (mode == DATABASE_LARGE_DRAFT) return open_draft(database, path, LARGE_PAGE_BYTES, error);
    if (!database_is_readable(path, error)) return false;
    return mode == DATABASE_READ ? open_reader(database, path, error) : open_writer(database, path, error);
}

static void free_database(Database *database) {
    disconnect(database);
    if (database->folder_lock >= 0) close(database->folder_lock);
    free(database);
}

Database *database_open(const char *path, DatabaseMode mode, Error *error) {
    Database *database = allocate_zeroed(1, sizeof *database);
    database->folder_lock = -1;
    if (open_in_mode(database, path, mode, error)) return database;
    free_database(database);
    return NULL;
}

bool database_finish_draft(Database *database, Error *error) { return sql_execute(database, "COMMIT", error); }

void database_close(Database *database) {
    if (!database) return;
    // SQLite folds the log by itself only if no reader has the file open.
    if (!database->is_draft && !sqlite3_db_readonly(database->sqlite, "main"))
        sqlite3_wal_checkpoint_v2(database->sqlite, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    free_database(database);
}

void database_abandon(Database *database) {
    sqlite3_db_config(database->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    free_database(database);
}

uint64_t origin_new_identity(void) {
    uint64_t identity = 0;
    if (uv_random(NULL, NULL, &identity, sizeof identity, 0, NULL) != 0) return uv_hrtime();
    return identity;
}

bool origin_read(Database *database, Origin *origin, Error *error) {
    int64_t columns[5] = {0};
    const bool read = sql_read_numbers(database, "SELECT * FROM origin", columns, COUNT_OF(columns), error);
    *origin = (Origin){.digest = (uint64_t)columns[1],
                       .scratch = columns[2] == 1,
                       .final_checkpoint = columns[3],
                       .identity = (uint64_t)columns[4]};
    return read;
}

bool origin_write(Database *database, const Origin *origin, Error *error) {
    const Numbers columns =
        NUMBERS((int64_t)origin->digest, origin->scratch, origin->final_checkpoint, (int64_t)origin->identity);
    sqlite3_stmt *statement = sql_prepare(database, "REPLACE INTO origin VALUES(1, ?, ?, ?, ?)", columns, error);
    return sql_commit(database, statement, COMMIT_TO_DISK, error);
}
