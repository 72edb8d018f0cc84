#include "server/storage/deeds.h"

#include "common/values/values.h"
#include "proto/rpc_value.h"
#include "server/storage/journal.h"
#include "server/storage/sql.h"

#include <inttypes.h>
#include <stdio.h>

static size_t length_of(ByteReader bytes) { return (size_t)(bytes.end - bytes.at); }

void deed_take_outcome(Deed *deed, ByteReader *outcomes) {
    ByteReader ahead = *outcomes;
    deed->refusal = take_blob(&ahead);
    deed->outcome = outcome_take(outcomes, NULL);
}

static void pack_stored_text(msgpack_packer *packer, const char *key, ByteReader text) {
    pack_text(packer, key);
    if (text.at == text.end) {
        msgpack_pack_nil(packer);
        return;
    }
    msgpack_pack_str(packer, length_of(text));
    msgpack_pack_str_body(packer, text.at, length_of(text));
}

void deed_pack(msgpack_packer *packer, const Deed *deed) {
    char id[48];
    snprintf(id, sizeof id, "%" PRId64 ".%" PRId64, deed->id.row, deed->id.number);
    ByteReader command = deed->entry.command, refusal = deed->refusal;
    const ByteReader name = take_blob(&command);
    const ByteReader arguments = take_blob(&command);
    msgpack_pack_map(packer, deed->outcome == OUTCOME_REFUSED ? 8 : 7);
    pack_text(packer, "id");
    pack_text(packer, id);
    pack_text(packer, "tick");
    msgpack_pack_uint64(packer, deed->tick);
    pack_text(packer, "time");
    msgpack_pack_int64(packer, deed->unix_time);
    pack_stored_text(packer, "user", deed->entry.user);
    pack_stored_text(packer, "command", name);
    pack_text(packer, "arguments");
    packer->callback(packer->data, (const char *)arguments.at, length_of(arguments));
    if (deed->outcome == OUTCOME_REFUSED) {
        pack_stored_text(packer, "outcome", take_blob(&refusal));
        pack_stored_text(packer, "message", take_blob(&refusal));
    } else {
        pack_text(packer, "outcome");
        pack_text(packer, deed->outcome == OUTCOME_ACCEPTED ? "ok" : "unknown");
    }
}

static bool argument_concerns(const Value *argument, const char *target) {
    const Value *name = argument->kind == VALUE_MAP ? value_member(argument, "name") : argument;
    const size_t length = strlen(target);
    if (!name || name->kind != VALUE_STRING || strncmp(name->string, target, length) != 0) return false;
    const char next = name->string[length];
    return next == '\0' || next == '.' || next == '/';
}

bool deed_concerns(const Deed *deed, const char *target) {
    ByteReader command = deed->entry.command;
    take_blob(&command); // its name
    const ByteReader packed = take_blob(&command);
    Arena arena = {0};
    Value arguments;
    const bool concerns = value_unpack(packed.at, length_of(packed), &arena, &arguments, &(Error){0}) &&
                          arguments.kind == VALUE_LIST && arguments.count && argument_concerns(arguments.items, target);
    arena_free(&arena);
    return concerns;
}

// One row, copied out of the database, with its outcomes from the next.
typedef struct {
    JournalRow row;
    Bytes commands, outcomes;
    LIST(Deed) deeds;
} CopiedRow;

static bool copy_row(void *context, const JournalRow *row, bool intact) {
    CopiedRow *copy = context;
    if (!intact) return false;
    if (row->id == copy->row.id + 1) put_bytes(&copy->outcomes, row->outcomes, row->outcome_bytes);
    if (row->id != copy->row.id) return false;
    copy->row.tick = row->tick;
    copy->row.format = row->format;
    put_bytes(&copy->commands, row->commands, row->command_bytes);
    return true;
}

static void find_deeds(CopiedRow *copy, const Bytes *stored_outcomes) {
    const JournalRow *row = &copy->row;
    ByteReader batch = reader_of(copy->commands.items, copy->commands.count);
    ByteReader outcomes = reader_of(stored_outcomes->items, stored_outcomes->count);
    copy->deeds.count = 0;
    Deed deed = {.id = {row->id, 1}, .tick = row->tick, .unix_time = row->unix_time};
    for (; batch_take(&batch, row->format, &deed.entry); deed.id.number++) {
        deed_take_outcome(&deed, &outcomes);
        list_push(&copy->deeds, deed);
    }
}

// Moves `row` to the latest one before it that has commands, or to id 0. It also stops at every 1024th row, so that no
// step is long in a journal that is all marks.
static bool step_back(Database *database, JournalRow *row, Error *error) {
    sqlite3_stmt *statement = sql_prepare(database,
                                          "SELECT id, time FROM journal WHERE id < ?"
                                          " AND (commands IS NOT NULL OR id % 1024 = 0) ORDER BY id DESC LIMIT 1",
                                          NUMBERS(row->id), error);
    if (!statement) return false;
    const int status = sqlite3_step(statement);
    *row = (JournalRow){.id = sql_column(statement, 0, 0), .unix_time = sql_column(statement, 1, 0)};
    return sql_finish(database, statement, status, error);
}

static bool walk_rows(Database *database, const DeedWalk *walk, CopiedRow *copy, Error *error) {
    while (step_back(database, &copy->row, error)) {
        if (copy->row.id <= 0 || !walk->goes_on(walk->context, copy->row.unix_time)) return true;
        copy->commands.count = 0;
        copy->outcomes.count = 0;
        if (!journal_scan(database, copy->row.id - 1, copy_row, copy, error)) return false;
        const bool is_end = walk->end && copy->row.id == walk->end->row;
        find_deeds(copy, is_end ? &walk->end->outcomes : &copy->outcomes);
        for (uint32_t i = copy->deeds.count; i > 0; i--)
            if (!walk->visit(walk->context, &copy->deeds.items[i - 1])) return true;
    }
    return false;
}

bool deeds_walk(Database *database, const DeedWalk *walk, Error *error) {
    CopiedRow copy = {.row.id = walk->end ? walk->end->row + 1 : INT64_MAX};
    if (walk->last_row && walk->last_row < copy.row.id) copy.row.id = walk->last_row + 1;
    const bool walked = walk_rows(database, walk, &copy, error);
    list_free(&copy.commands);
    list_free(&copy.outcomes);
    list_free(&copy.deeds);
    return walked;
}
