#include "server/storage/writer.h"

#include "server/storage/retention.h"

enum { STEPS_IN_A_SPELL = 8 };

void parts_clear(Parts *parts) {
    for (uint32_t i = 0; i < parts->count; i++) list_free(&parts->items[i]);
    list_free(parts);
}

static bool should_stop(Writer *writer, int steps) {
    return steps == STEPS_IN_A_SPELL || (steps && atomic_load(&writer->is_awaited));
}

static bool write_checkpoint(Writer *writer) {
    if (writer->next_part == writer->parts.count) {
        writer->sealed = checkpoint_seal(writer->database, &writer->checkpoint, &writer->error);
        return writer->sealed;
    }
    for (int steps = 0; writer->next_part < writer->parts.count && !should_stop(writer, steps); steps++) {
        Bytes *part = &writer->parts.items[writer->next_part++];
        if (!checkpoint_write_part(writer->database, writer->checkpoint.id, writer->part_number++, part,
                                   &writer->error))
            return false;
        writer->bytes_written += part->count;
        list_free(part);
    }
    return true;
}

static bool sweep(Writer *writer) {
    bool swept = history_trim(writer->database, writer->history_bytes, &writer->oldest_tick, &writer->error);
    for (int steps = 0; swept && writer->needs_sweep && !should_stop(writer, steps); steps++)
        swept = database_sweep(writer->database, &writer->needs_sweep, &writer->error);
    // After a failure, the end of the next checkpoint brings another attempt.
    writer->needs_sweep &= swept;
    return swept;
}

void writer_run(Writer *writer) {
    writer->bytes_written = 0;
    writer->sealed = false;
    writer->succeeded = true;
    switch (writer->task) {
    case WRITE_ROW:
        writer->succeeded = journal_append(writer->database, &writer->row, &writer->error);
        if (writer->succeeded) writer->bytes_written = journal_row_bytes(&writer->row);
        break;
    case WRITE_CHECKPOINT: writer->succeeded = write_checkpoint(writer); break;
    case WRITE_SWEEP: writer->succeeded = sweep(writer); break;
    case WRITE_FOLD: database_fold_log(writer->database); break;
    case WRITE_CLOSE: database_close(writer->database); return;
    }
    // A folded log starts again from its beginning, so on a full disk this can make room for the next write.
    if (!writer->succeeded) database_fold_log(writer->database);
    writer->database_bytes = database_bytes(writer->database);
}
