#include "server/storage/batch.h"

#include "common/values/value_tree.h"

#include <msgpack.h>
#include <stdio.h>

enum { ENTRY_COMMAND = 1 };
enum { MEMBER_USER = 1, MEMBER_COMMAND, MEMBER_KEY };

static size_t bytes_left(ByteReader in) { return (size_t)(in.end - in.at); }

void batch_put(Bytes *batch, Sender sender, const char *command, const Value *arguments) {
    Bytes encoded = {0}, members = {0};
    list_reserve(&encoded, USUAL_COMMAND_BYTES);
    list_reserve(&members, USUAL_COMMAND_BYTES);
    put_command(&encoded, command, arguments);
    put_whole(&members, MEMBER_USER);
    put_text(&members, sender.user);
    if (sender.key) {
        put_whole(&members, MEMBER_KEY);
        put_text(&members, sender.key);
    }
    put_whole(&members, MEMBER_COMMAND);
    put_blob(&members, encoded.items, encoded.count);
    put_whole(batch, ENTRY_COMMAND);
    put_blob(batch, members.items, members.count);
    list_free(&encoded);
    list_free(&members);
}

static BatchEntry take_format_1(ByteReader *batch) {
    const uint8_t *start = batch->at;
    take_blob(batch); // the name
    take_blob(batch); // the arguments
    return (BatchEntry){.command = reader_of(start, (size_t)(batch->at - start))};
}

static BatchEntry take_entry(ByteReader *batch) {
    reader_require(batch, take_whole(batch, UINT32_MAX) == ENTRY_COMMAND, "an entry is of no known kind");
    BatchEntry entry = {0};
    ByteReader members = take_blob(batch);
    while (bytes_left(members)) {
        const uint64_t tag = take_whole(&members, UINT32_MAX);
        const ByteReader member = take_blob(&members);
        if (tag == MEMBER_USER) entry.user = member;
        if (tag == MEMBER_KEY) entry.key = member;
        if (tag == MEMBER_COMMAND) entry.command = member;
    }
    reader_require(batch, !members.problem && entry.command.at, "an entry holds no command");
    return entry;
}

bool batch_take(ByteReader *batch, uint32_t format, BatchEntry *entry) {
    if (batch->at == batch->end) return false;
    *entry = format == 1 ? take_format_1(batch) : take_entry(batch);
    return !batch->problem;
}

static const char rewind_name[] = "rewind";

void batch_put_rewind(Bytes *batch, const char *user, uint64_t tick, uint32_t undone) {
    char undo[32];
    snprintf(undo, sizeof undo, "undo %u", undone);
    const Value items[] = {value_of_number((double)tick), value_of_text(undo)};
    batch_put(batch, (Sender){.user = user}, rewind_name,
              &(Value){.kind = VALUE_LIST, .count = undone ? 2 : 1, .items = items});
}

bool batch_is_rewind(ByteReader batch, uint32_t format) {
    BatchEntry entry;
    // 0.1.0 had no rewinds.
    if (format == 1 || !batch_take(&batch, format, &entry)) return false;
    const ByteReader name = take_blob(&entry.command);
    return bytes_left(name) == strlen(rewind_name) && memcmp(name.at, rewind_name, bytes_left(name)) == 0;
}

void batch_entry_describe(const BatchEntry *entry, Text *text) {
    ByteReader command = entry->command;
    const ByteReader name = take_blob(&command);
    const ByteReader packed = take_blob(&command);
    char arguments[160] = "";
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    if (msgpack_unpack_next(&unpacked, (const char *)packed.at, bytes_left(packed), NULL) == MSGPACK_UNPACK_SUCCESS)
        msgpack_object_print_buffer(arguments, sizeof arguments - 1, unpacked.data);
    msgpack_unpacked_destroy(&unpacked);
    text_printf(text, "%.*s %s", (int)bytes_left(name), (const char *)name.at, arguments);
    if (entry->user.at) text_printf(text, " from %.*s", (int)bytes_left(entry->user), (const char *)entry->user.at);
}

void outcome_put(Bytes *outcomes, const Error *refusal) {
    Bytes outcome = {0};
    if (refusal) {
        put_text(&outcome, error_code_word(refusal->code));
        put_text(&outcome, refusal->message);
    }
    put_blob(outcomes, outcome.items, outcome.count);
    list_free(&outcome);
}

StoredOutcome outcome_take(ByteReader *outcomes, Bytes *copy) {
    if (outcomes->at == outcomes->end) return OUTCOME_UNKNOWN;
    const ByteReader outcome = take_blob(outcomes);
    if (outcome.at == outcome.end) return OUTCOME_ACCEPTED;
    if (copy) put_blob(copy, outcome.at, bytes_left(outcome));
    return OUTCOME_REFUSED;
}

bool outcomes_include_refusal(ByteReader outcomes) {
    while (outcomes.at != outcomes.end)
        if (outcome_take(&outcomes, NULL) == OUTCOME_REFUSED) return true;
    return false;
}
