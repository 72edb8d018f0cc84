#include "server/storage/sql.h"

#include <xxhash.h>

bool sql_failure(Database *database, Error *error) {
    sqlite3 *sqlite = database->sqlite;
    database->last_failure = sqlite3_extended_errcode(sqlite);
    const int code = database->last_failure & 0xFF;
    const int system = sqlite3_system_errno(sqlite);
    if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && system)
        return failure(error, ERROR_STORAGE, "%s (%s)", sqlite3_errmsg(sqlite), strerror(system));
    return failure(error, ERROR_STORAGE, "%s", sqlite3_errmsg(sqlite));
}

bool sql_execute(Database *database, const char *text, Error *error) {
    return sqlite3_exec(database->sqlite, text, NULL, NULL, NULL) == SQLITE_OK || sql_failure(database, error);
}

static sqlite3_stmt *cached_statement(Database *database, const char *text, Error *error) {
    for (uint32_t i = 0; i < database->prepared.count; i++)
        if (database->prepared.items[i].text == text) return database->prepared.items[i].statement;
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(database->sqlite, text, -1, &statement, NULL) == SQLITE_OK)
        list_push(&database->prepared, (PreparedStatement){text, statement});
    else
        sql_failure(database, error);
    return statement;
}

sqlite3_stmt *sql_prepare(Database *database, const char *text, Numbers numbers, Error *error) {
    sqlite3_stmt *statement = cached_statement(database, text, error);
    for (size_t i = 0; statement && i < numbers.count; i++) sqlite3_bind_int64(statement, (int)i + 1, numbers.items[i]);
    return statement;
}

bool sql_finish(Database *database, sqlite3_stmt *statement, int status, Error *error) {
    const bool succeeded = status == SQLITE_ROW || status == SQLITE_DONE || sql_failure(database, error);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return succeeded;
}

bool sql_choose_commit(Database *database, Commit how, Error *error) {
    if (!sqlite3_get_autocommit(database->sqlite)) return true;
    const bool waits = how == COMMIT_TO_DISK && !database->is_draft;
    if (waits != database->commits_wait_for_disk &&
        !sql_execute(database, waits ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL", error))
        return false;
    database->commits_wait_for_disk = waits;
    return true;
}

bool sql_commit(Database *database, sqlite3_stmt *statement, Commit how, Error *error) {
    if (!statement || !sql_choose_commit(database, how, error)) return false;
    return sql_finish(database, statement, sqlite3_step(statement), error);
}

int64_t sql_column(sqlite3_stmt *statement, int column, int64_t fallback) {
    return column < sqlite3_data_count(statement) ? sqlite3_column_int64(statement, column) : fallback;
}

bool sql_read_numbers(Database *database, const char *text, int64_t *numbers, int count, Error *error) {
    sqlite3_stmt *statement = sql_prepare(database, text, NO_NUMBERS, error);
    if (!statement) return false;
    const int status = sqlite3_step(statement);
    for (int i = 0; i < count; i++) numbers[i] = sql_column(statement, i, 0);
    return sql_finish(database, statement, status, error);
}

int64_t sql_checksum(Numbers numbers, const void *body, size_t size) {
    uint64_t seed = 0;
    for (size_t i = 0; i < numbers.count; i++) {
        uint8_t bytes[sizeof(uint64_t)];
        write_u64(bytes, (uint64_t)numbers.items[i]);
        seed = XXH3_64bits_withSeed(bytes, sizeof bytes, seed);
    }
    return (int64_t)XXH3_64bits_withSeed(body, size, seed);
}
