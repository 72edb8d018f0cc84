#include "server/storage/checkpoint_rows.h"

#include "server/storage/sql.h"

enum { ID, TIME, TICK, RULES, HASH, JOURNAL_ID, JOURNAL_BYTES, BYTES, PARTS, CHECKSUM, FORMAT, TIMELINE, PARENT };
enum { COLUMN_COUNT = PARENT + 1, NO_PARENT = -1 };

#define SPARE_ROW_PART UINT32_MAX

bool checkpoint_last_id(Database *database, int64_t *id, Error *error) {
    return sql_read_numbers(database,
                            "SELECT max((SELECT coalesce(max(id), 0) FROM checkpoints),"
                            " (SELECT coalesce(max(checkpoint), 0) FROM checkpoint_parts))",
                            id, 1, error);
}

static int64_t part_checksum(int64_t id, uint32_t number, const Bytes *part) {
    return sql_checksum(NUMBERS(id, number), part->items, part->count);
}

bool checkpoint_write_part(Database *database, int64_t id, uint32_t number, const Bytes *part, Error *error) {
    const int64_t checksum = part_checksum(id, number, part);
    sqlite3_stmt *statement =
        sql_prepare(database, "REPLACE INTO checkpoint_parts VALUES(?, ?, ?, ?)", NUMBERS(id, number, checksum), error);
    if (statement) sqlite3_bind_blob64(statement, 4, part->items, part->count, SQLITE_STATIC);
    return sql_commit(database, statement, COMMIT_TO_KERNEL, error);
}

static bool find_part(Database *database, const char *text, int64_t id, uint32_t number, Bytes *part, Error *error) {
    sqlite3_stmt *statement = sql_prepare(database, text, NUMBERS(id, number), error);
    if (!statement) return false;
    const int status = sqlite3_step(statement);
    const int64_t checksum = sql_column(statement, 0, 0);
    part->count = 0;
    if (status == SQLITE_ROW) {
        const void *body = sqlite3_column_blob(statement, 1);
        put_bytes(part, body, (size_t)sqlite3_column_bytes(statement, 1));
    }
    if (!sql_finish(database, statement, status, error)) return false;
    if (status != SQLITE_ROW) return failure(error, ERROR_STORAGE, "part %u is missing", number);
    return checksum == part_checksum(id, number, part) ||
           failure(error, ERROR_STORAGE, "the checksum of part %u is wrong", number);
}

bool checkpoint_read_part(Database *database, int64_t id, uint32_t number, Bytes *part, Error *error) {
    static const char by_index[] = "SELECT checksum, body FROM checkpoint_parts WHERE checkpoint = ? AND part = ?";
    // Only the index may be damaged.
    static const char by_scan[] =
        "SELECT checksum, body FROM checkpoint_parts NOT INDEXED WHERE checkpoint = ? AND part = ?";
    return find_part(database, by_index, id, number, part, error) ||
           find_part(database, by_scan, id, number, part, NULL);
}

bool checkpoint_adopt_parts(Database *database, const char *query) {
    sqlite3_stmt *statement = sql_prepare(database, query, NO_NUMBERS, NULL);
    Bytes part = {0};
    bool written = true;
    while (written && statement && sqlite3_step(statement) == SQLITE_ROW) {
        const int64_t id = sqlite3_column_int64(statement, 0);
        const uint32_t number = (uint32_t)sqlite3_column_int64(statement, 1);
        const void *body = sqlite3_column_blob(statement, 3);
        part.count = 0;
        put_bytes(&part, body, (size_t)sqlite3_column_bytes(statement, 3));
        if (sqlite3_column_int64(statement, 2) == part_checksum(id, number, &part))
            written = checkpoint_write_part(database, id, number, &part, NULL);
    }
    sqlite3_reset(statement);
    list_free(&part);
    return written;
}

static int64_t row_checksum(const int64_t columns[COLUMN_COUNT]) {
    const int64_t checksum = sql_checksum((Numbers){columns, CHECKSUM}, NULL, 0);
    if (columns[FORMAT] == 1 && !columns[TIMELINE] && columns[PARENT] == NO_PARENT) return checksum;
    return sql_checksum(NUMBERS(checksum, columns[FORMAT], columns[TIMELINE], columns[PARENT]), NULL, 0);
}

bool checkpoint_seal(Database *database, const Checkpoint *checkpoint, Error *error) {
    int64_t columns[COLUMN_COUNT] = {[ID] = checkpoint->id,
                                     [TIME] = checkpoint->unix_time,
                                     [TICK] = (int64_t)checkpoint->tick,
                                     [RULES] = checkpoint->rules,
                                     [HASH] = (int64_t)checkpoint->hash,
                                     [JOURNAL_ID] = checkpoint->journal_id,
                                     [JOURNAL_BYTES] = (int64_t)checkpoint->journal_bytes,
                                     [BYTES] = (int64_t)checkpoint->bytes,
                                     [PARTS] = checkpoint->part_count,
                                     [FORMAT] = checkpoint->format,
                                     [TIMELINE] = checkpoint->timeline,
                                     [PARENT] = checkpoint->is_fork ? (int64_t)checkpoint->parent : NO_PARENT};
    columns[CHECKSUM] = row_checksum(columns);
    Bytes spare = {0};
    for (int i = 0; i < COLUMN_COUNT; i++) put_u64(&spare, (uint64_t)columns[i]);
    const bool has_spare = checkpoint_write_part(database, checkpoint->id, SPARE_ROW_PART, &spare, error);
    list_free(&spare);
    if (!has_spare) return false;
    sqlite3_stmt *statement =
        sql_prepare(database, "INSERT INTO checkpoints VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    (Numbers){columns, COLUMN_COUNT}, error);
    return sql_commit(database, statement, COMMIT_TO_DISK, error);
}

static Checkpoint checkpoint_of(const int64_t columns[COLUMN_COUNT]) {
    return (Checkpoint){.id = columns[ID],
                        .unix_time = columns[TIME],
                        .tick = (uint64_t)columns[TICK],
                        .rules = (uint32_t)columns[RULES],
                        .hash = (uint64_t)columns[HASH],
                        .journal_id = columns[JOURNAL_ID],
                        .journal_bytes = (uint64_t)columns[JOURNAL_BYTES],
                        .bytes = (uint64_t)columns[BYTES],
                        .part_count = (uint32_t)columns[PARTS],
                        .format = (uint32_t)columns[FORMAT],
                        .timeline = (uint32_t)columns[TIMELINE],
                        .is_fork = columns[PARENT] != NO_PARENT,
                        .parent = (uint32_t)columns[PARENT],
                        .damaged = row_checksum(columns) != columns[CHECKSUM]};
}

typedef void ColumnReader(sqlite3_stmt *statement, int64_t columns[COLUMN_COUNT]);

static void read_columns(sqlite3_stmt *statement, int64_t columns[COLUMN_COUNT]) {
    static const int64_t in_format_1[COLUMN_COUNT] = {[FORMAT] = 1, [PARENT] = NO_PARENT};
    for (int i = 0; i < COLUMN_COUNT; i++) columns[i] = sql_column(statement, i, in_format_1[i]);
}

static void read_spare_columns(sqlite3_stmt *statement, int64_t columns[COLUMN_COUNT]) {
    const uint8_t *body = sqlite3_column_blob(statement, 0);
    ByteReader in = reader_of(body, (size_t)sqlite3_column_bytes(statement, 0));
    for (int i = 0; i < COLUMN_COUNT; i++) columns[i] = (int64_t)take_u64(&in);
}

static bool read_rows(Database *database, sqlite3_stmt *statement, ColumnReader *read, Checkpoints *checkpoints,
                      Error *error) {
    if (!statement) return false;
    checkpoints->count = 0;
    int status = sqlite3_step(statement);
    for (; status == SQLITE_ROW; status = sqlite3_step(statement)) {
        int64_t columns[COLUMN_COUNT];
        read(statement, columns);
        list_push(checkpoints, checkpoint_of(columns));
    }
    return sql_finish(database, statement, status, error);
}

bool checkpoints_read(Database *database, Checkpoints *checkpoints, Error *error) {
    sqlite3_stmt *statement = sql_prepare(database, "SELECT * FROM checkpoints ORDER BY id", NO_NUMBERS, error);
    return read_rows(database, statement, read_columns, checkpoints, error);
}

bool checkpoints_salvage(Database *database, Checkpoints *checkpoints, Error *error) {
    if (checkpoints_read(database, checkpoints, error)) return true;
    if (!database_failure_is_damage(database)) return false;
    sqlite3_stmt *statement =
        sql_prepare(database, "SELECT body FROM checkpoint_parts WHERE part = ? ORDER BY checkpoint",
                    NUMBERS(SPARE_ROW_PART), NULL);
    return read_rows(database, statement, read_spare_columns, checkpoints, NULL) && checkpoints->count;
}

bool checkpoint_is_gone(Database *database, int64_t id) {
    sqlite3_stmt *statement = sql_prepare(database, "SELECT 1 FROM checkpoints WHERE id = ?", NUMBERS(id), NULL);
    if (!statement) return false;
    const int status = sqlite3_step(statement);
    sql_finish(database, statement, status, NULL);
    return status == SQLITE_DONE;
}

bool checkpoint_forget(Database *database, int64_t id, Error *error) {
    static const char spare_row[] = "DELETE FROM checkpoint_parts WHERE checkpoint = ? AND part = ?";
    static const char row[] = "DELETE FROM checkpoints WHERE id = ?";
    return sql_commit(database, sql_prepare(database, spare_row, NUMBERS(id, SPARE_ROW_PART), error), COMMIT_TO_KERNEL,
                      error) &&
           sql_commit(database, sql_prepare(database, row, NUMBERS(id), error), COMMIT_TO_KERNEL, error);
}

bool checkpoint_prune_part(Database *database, bool *found_any, Error *error) {
    sqlite3_stmt *statement =
        sql_prepare(database,
                    "DELETE FROM checkpoint_parts WHERE rowid IN (SELECT rowid FROM checkpoint_parts"
                    " WHERE checkpoint NOT IN (SELECT id FROM checkpoints) LIMIT 1)",
                    NO_NUMBERS, error);
    const bool pruned = sql_commit(database, statement, COMMIT_TO_KERNEL, error);
    *found_any = pruned && sqlite3_changes(database->sqlite) > 0;
    return pruned;
}
