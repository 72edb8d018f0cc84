#include "server/storage/journal_reader.h"

// As much journal as the default --history keeps, so that a server seldom drops rows that a replay has yet to read.
enum { RUN_BYTES = 64 << 20 };

static const uint8_t *copy_bytes(JournalReader *reader, const uint8_t *bytes, size_t length) {
    reader->buffered_bytes += length;
    return length ? memcpy(arena_allocate(&reader->arena, length), bytes, length) : NULL;
}

static bool buffer_row(void *context, const JournalRow *row, bool intact) {
    JournalReader *reader = context;
    BufferedRow buffered = {.row = *row, .intact = intact};
    buffered.row.outcomes = copy_bytes(reader, row->outcomes, row->outcome_bytes);
    const uint32_t count = reader->rows.count;
    if (count && intact && reader->rows.items[count - 1].row.id == row->id - 1) {
        reader->rows.items[count - 1].outcomes = buffered.row.outcomes;
        reader->rows.items[count - 1].outcome_bytes = row->outcome_bytes;
    }
    if (count && reader->buffered_bytes >= RUN_BYTES) {
        reader->rest = JOURNAL_HAS_MORE;
        return false;
    }
    buffered.row.commands = copy_bytes(reader, row->commands, row->command_bytes);
    reader->buffered_bytes += sizeof buffered;
    list_push(&reader->rows, buffered);
    return true;
}

void journal_reader_start(JournalReader *reader, Database *database, int64_t id) {
    reader->database = database;
    reader->rows.count = 0;
    reader->next = 0;
    reader->buffered_bytes = 0;
    arena_clear(&reader->arena);
    reader->rest = JOURNAL_ENDED;
    if (!journal_scan(database, id, buffer_row, reader, NULL)) reader->rest = JOURNAL_UNREADABLE;
}

const BufferedRow *journal_reader_next(JournalReader *reader) {
    if (reader->next == reader->rows.count && reader->rest == JOURNAL_HAS_MORE)
        journal_reader_start(reader, reader->database, reader->rows.items[reader->next - 1].row.id);
    if (reader->next == reader->rows.count) return NULL;
    reader->next++;
    return &reader->rows.items[reader->next - 1];
}

bool journal_reader_is_at_end(const JournalReader *reader) {
    return reader->next == reader->rows.count && reader->rest != JOURNAL_HAS_MORE;
}

void journal_reader_free(JournalReader *reader) {
    list_free(&reader->rows);
    arena_free(&reader->arena);
}
