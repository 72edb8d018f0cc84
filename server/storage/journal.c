#include "server/storage/journal.h"

#include "server/storage/batch.h"
#include "server/storage/sql.h"

#include <time.h>

enum { ID, TIME, TICK, RULES, HASH, COMMANDS, CHECKSUM, FORMAT, OUTCOMES }; // the columns
enum { ROW_OVERHEAD_BYTES = 48 };

JournalRow journal_mark(int64_t id, uint64_t tick) {
    return (JournalRow){
        .id = id, .unix_time = time(NULL), .tick = tick, .rules = RULES_VERSION, .format = STORAGE_FORMAT};
}

uint64_t journal_row_bytes(const JournalRow *row) {
    return row->command_bytes + row->outcome_bytes + ROW_OVERHEAD_BYTES;
}

static int64_t row_checksum(const JournalRow *row) {
    const int64_t hash = row->has_hash ? (int64_t)row->hash : 0;
    const Numbers numbers = NUMBERS(row->id, row->unix_time, (int64_t)row->tick, row->rules, row->has_hash, hash);
    const int64_t checksum = sql_checksum(numbers, row->commands, row->command_bytes);
    if (row->format == 1 && !row->outcome_bytes) return checksum;
    return sql_checksum(NUMBERS(checksum, row->format), row->outcomes, row->outcome_bytes);
}

static bool write_row(Database *database, const char *text, const JournalRow *row, Commit how, Error *error) {
    const Numbers first_columns = NUMBERS(row->id, row->unix_time, (int64_t)row->tick, row->rules);
    sqlite3_stmt *statement = sql_prepare(database, text, first_columns, error);
    if (!statement) return false;
    // Parameters count from 1, and columns from 0.
    if (row->has_hash) sqlite3_bind_int64(statement, HASH + 1, (int64_t)row->hash);
    if (row->command_bytes)
        sqlite3_bind_blob64(statement, COMMANDS + 1, row->commands, row->command_bytes, SQLITE_STATIC);
    sqlite3_bind_int64(statement, CHECKSUM + 1, row_checksum(row));
    sqlite3_bind_int64(statement, FORMAT + 1, row->format);
    if (row->outcome_bytes)
        sqlite3_bind_blob64(statement, OUTCOMES + 1, row->outcomes, row->outcome_bytes, SQLITE_STATIC);
    return sql_commit(database, statement, how, error);
}

bool journal_append(Database *database, const JournalRow *row, Error *error) {
    const bool flushes = row->command_bytes || outcomes_include_refusal(reader_of(row->outcomes, row->outcome_bytes));
    return write_row(database, "INSERT INTO journal VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?)", row,
                     flushes ? COMMIT_TO_DISK : COMMIT_TO_KERNEL, error);
}

// If the row's commit failed, this one takes the place of its pages in the log.
bool journal_replace(Database *database, const JournalRow *row, Error *error) {
    return write_row(database, "REPLACE INTO journal VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?)", row, COMMIT_TO_DISK, error);
}

static JournalRow read_row(sqlite3_stmt *statement) {
    JournalRow row = {.id = sqlite3_column_int64(statement, ID),
                      .unix_time = sqlite3_column_int64(statement, TIME),
                      .tick = (uint64_t)sqlite3_column_int64(statement, TICK),
                      .rules = (uint32_t)sqlite3_column_int64(statement, RULES),
                      .format = (uint32_t)sql_column(statement, FORMAT, 1),
                      .has_hash = sqlite3_column_type(statement, HASH) != SQLITE_NULL};
    row.hash = (uint64_t)sqlite3_column_int64(statement, HASH);
    row.commands = sqlite3_column_blob(statement, COMMANDS);
    row.command_bytes = (size_t)sqlite3_column_bytes(statement, COMMANDS);
    if (sqlite3_data_count(statement) > OUTCOMES) {
        row.outcomes = sqlite3_column_blob(statement, OUTCOMES);
        row.outcome_bytes = (size_t)sqlite3_column_bytes(statement, OUTCOMES);
    }
    return row;
}

bool journal_scan(Database *database, int64_t id, JournalVisitor *visit, void *context, Error *error) {
    // With `id > ?`, SQLite would also read the page of row `id`, which may be damaged.
    sqlite3_stmt *statement =
        sql_prepare(database, "SELECT * FROM journal WHERE id >= ? + 1 ORDER BY id", NUMBERS(id), error);
    if (!statement) return false;
    int status = sqlite3_step(statement);
    for (; status == SQLITE_ROW; status = sqlite3_step(statement)) {
        const JournalRow row = read_row(statement);
        if (!visit(context, &row, row_checksum(&row) == sqlite3_column_int64(statement, CHECKSUM))) break;
    }
    return sql_finish(database, statement, status, error);
}

bool journal_prune(Database *database, int64_t unix_time, bool *found_any, Error *error) {
    sqlite3_stmt *statement =
        sql_prepare(database,
                    "DELETE FROM journal WHERE id IN (SELECT id FROM journal"
                    " WHERE id <= (SELECT min(journal_id) FROM checkpoints) ORDER BY id LIMIT 500) AND time < ?",
                    NUMBERS(unix_time), error);
    const bool pruned = sql_commit(database, statement, COMMIT_TO_KERNEL, error);
    *found_any = pruned && sqlite3_changes(database->sqlite) > 0;
    return pruned;
}
