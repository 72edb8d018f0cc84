#include "server/storage/writer.h"

#include "server/storage/retention.h"

enum { MOST_STEPS_IN_A_TASK = 8 };

static bool should_stop(Writer *writer, int steps) {
    return steps == MOST_STEPS_IN_A_TASK || (steps && atomic_load(&writer->commands_wait));
}

static bool commit_row(Writer *writer) {
    if (writer->rewind) return rewind_write(writer->database, writer->rewind, &writer->row, &writer->error);
    if (writer->must_flush_row) return journal_replace(writer->database, &writer->row, &writer->error);
    return journal_append(writer->database, &writer->row, &writer->error);
}

static bool write_row(Writer *writer) {
    // After a failed flush the kernel may never write those pages of the log, and a power cut would then lose all that
    // follows them. Folding copies them into the file, and lets the log start again.
    if (writer->must_flush_row) database_fold_log(writer->database);
    const bool written = commit_row(writer);
    if (written)
        writer->row_fate = ROW_STORED;
    else if (database_failure_may_have_committed(writer->database))
        writer->row_fate = ROW_UNKNOWN;
    return written;
}

// The row's commands are about to be refused, so no later start may find them.
static void void_row(Writer *writer) {
    writer->row.commands = NULL;
    writer->row.command_bytes = 0;
    writer->row_fate = journal_replace(writer->database, &writer->row, NULL) ? ROW_VOIDED : ROW_UNKNOWN;
}

static bool write_parts(Writer *writer) {
    for (int steps = 0; writer->next_part < writer->parts.count && !should_stop(writer, steps); steps++) {
        Bytes *part = &writer->parts.items[writer->next_part];
        if (!checkpoint_write_part(writer->database, writer->checkpoint.id, writer->part_number, part, &writer->error))
            return false;
        writer->next_part++;
        writer->part_number++;
        writer->bytes_written += part->count;
        list_free(part);
    }
    return true;
}

static bool prune(Writer *writer) {
    Database *database = writer->database;
    bool pruned = history_trim(database, writer->history_bytes, &writer->oldest_tick, &writer->error);
    bool found_any = true;
    for (int steps = 0; pruned && found_any && !should_stop(writer, steps); steps++) {
        bool found_rows = false, found_part = false;
        pruned = journal_prune(database, writer->keeps_rows_since, &found_rows, &writer->error) &&
                 checkpoint_prune_part(database, &found_part, &writer->error);
        found_any = found_rows || found_part;
    }
    writer->has_more_to_prune = pruned && found_any;
    return pruned;
}

static bool do_task(Writer *writer) {
    if (writer->task == TASK_FOLD) database_fold_log(writer->database);
    if (writer->task == TASK_FOLD || writer->task == TASK_WATCH) return true;
    if (!database_begin_writing(writer->database, &writer->error)) return false;
    switch (writer->task) {
    case TASK_ROW: return write_row(writer);
    case TASK_PARTS: return write_parts(writer);
    case TASK_SEAL: return checkpoint_seal(writer->database, &writer->checkpoint, &writer->error);
    default: return prune(writer);
    }
}

static void close_database(Writer *writer) {
    if (!folder_files_are_whole(&writer->folder)) {
        database_abandon(writer->database);
        return;
    }
    // If this fails, the next start only treats the stop as a crash.
    if (writer->origin.final_checkpoint && database_begin_writing(writer->database, NULL))
        origin_write(writer->database, &writer->origin, NULL);
    database_close(writer->database);
}

static void note_files_lost(Writer *writer) {
    writer->result = WRITE_FOUND_FILES_LOST;
    error_set(&writer->error, ERROR_STORAGE, NULL, "its files have been deleted or replaced");
}

void writer_run(Writer *writer) {
    if (writer->task == TASK_CLOSE) {
        close_database(writer);
        return;
    }
    writer->bytes_written = 0;
    writer->row_fate = ROW_ABSENT;
    writer->has_more_to_prune = false;
    if (!folder_files_are_whole(&writer->folder)) {
        note_files_lost(writer);
        return;
    }

    writer->result = WRITE_SUCCEEDED;
    if (!do_task(writer))
        writer->result = database_failure_is_damage(writer->database) ? WRITE_FOUND_DAMAGE : WRITE_FAILED;
    if (!folder_files_are_in_place(&writer->folder)) note_files_lost(writer);
    if (writer->result != WRITE_SUCCEEDED) {
        // A rewind that is stored has its fork beside it, so it stands.
        const bool stands = writer->rewind && writer->row_fate == ROW_STORED;
        if (writer->row_fate != ROW_ABSENT && writer->row.command_bytes && !stands) void_row(writer);
        // A folded log starts again from its beginning, so on a full disk this can make room for the next write.
        database_fold_log(writer->database);
        folder_files_are_in_place(&writer->folder);
    }
    writer->database_bytes = folder_database_bytes(&writer->folder);
}
