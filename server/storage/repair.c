#include "server/storage/repair.h"

#include "server/storage/rewrite.h"

#include <inttypes.h>

static bool replace_database(Writer *writer, Error *error) {
    // The old log is removed just before the old file is, and a crash between the two must lose nothing.
    database_fold_log(writer->database);
    if (!folder_install_draft(&writer->folder, error)) return false;
    Database *database = database_open(writer->folder.world_path, DATABASE_WRITE, error);
    if (!database) return false;
    database_abandon(writer->database);
    writer->database = database;
    folder_note_files(&writer->folder);
    return true;
}

static void adopt(Store *store, const Rewrite *rewrite) {
    Writer *writer = &store->writer;
    store->checkpoint = rewrite->checkpoint;
    store->last_checkpoint_id = rewrite->checkpoint.id;
    store->journal_id = rewrite->journal_id;
    store->journal_bytes = rewrite->journal_bytes;
    writer->oldest_tick = rewrite->oldest_tick;
    writer->database_bytes = folder_database_bytes(&writer->folder);
    store->counters.checkpoints++;
    store->counters.bytes_written += writer->database_bytes;
    store->counters.checkpoint_tick = rewrite->checkpoint.tick;
    store->counters.durable_tick = rewrite->checkpoint.tick;
}

bool repair_store(Store *store, Error *error) {
    Writer *writer = &store->writer;
    Folder *folder = &writer->folder;
    Rewrite rewrite = {.simulation = &store->simulation,
                       .origin = writer->origin,
                       .source = writer->database,
                       .journal_id = store->journal_id,
                       .journal_bytes = store->journal_bytes,
                       .outcomes = &store->outcomes};
    if (!folder_reclaim(folder, error) || !rewrite_database(&rewrite, folder->draft_path, error)) return false;
    const bool was_lost = store->file == FILE_LOST;
    char *kept_path = was_lost ? NULL : folder_keep_aside(folder);
    const bool replaced = replace_database(writer, error);
    folder_remove_draft(folder);
    if (replaced) {
        adopt(store, &rewrite);
        store_log(store, STORE_LOG_ERROR, "%s %s; wrote it afresh, with history from tick %" PRIu64 "%s%s",
                  folder->world_path, was_lost ? "or its log was deleted" : "was damaged", rewrite.oldest_tick,
                  kept_path ? ", and kept the damaged file as " : "", kept_path ? kept_path : "");
        if (was_lost && store->stage == STAGE_RUNNING && store->callbacks.folder_restored)
            store->callbacks.folder_restored(store->callbacks.context);
    } else if (kept_path && folder_files_are_in_place(folder)) {
        folder_remove_database(kept_path); // still only a second name for world.db
    }
    free(kept_path);
    return replaced;
}
