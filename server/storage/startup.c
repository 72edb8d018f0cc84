#include "server/storage/startup.h"

#include "server/storage/recovery_note.h"
#include "server/storage/replay.h"
#include "server/storage/rewrite.h"

#include <inttypes.h>
#include <unistd.h>

enum { MOST_UNDECIDED_NAMED = 8 };

typedef struct {
    Store *store;
    Replay replay;
    RecoveryNote note;
} Recovery;

static void log_damage(void *context, const char *text) {
    const Recovery *recovery = context;
    store_log(recovery->store, STORE_LOG_ERROR, "%s", text);
}

// Names a command that may have ended the last process, before it can end this one.
static void before_command(void *context, CommandId id, const BatchEntry *entry, StoredOutcome outcome) {
    Recovery *recovery = context;
    recovery_note_write(&recovery->note, id);
    const bool ended_last_start = id.row == recovery->note.previous.row && id.number == recovery->note.previous.number;
    const bool ends_journal = outcome == OUTCOME_UNKNOWN && journal_reader_is_at_end(&recovery->replay.journal);
    if (!ended_last_start && !(ends_journal && id.number <= MOST_UNDECIDED_NAMED)) return;
    Text command = {0};
    batch_entry_describe(entry, &command);
    store_log(recovery->store, ended_last_start ? STORE_LOG_WARNING : STORE_LOG_INFO,
              "the last %s ended during or soon after command %" PRId64 ".%" PRId64 ", %s. If it ends this start too, "
              "as when memory runs out, \"atmosd backup --without %" PRId64 ".%" PRId64
              "\" copies the world with every other command",
              ended_last_start ? "start" : "run", id.row, id.number, command.items, id.row, id.number);
    list_free(&command);
}

static void report_rules(const Store *store, const Replay *replay) {
    Text off = {0};
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (!replay->simulation.world->rules.is_on[rule])
            text_printf(&off, "%s%s", off.count ? ", " : "", rule_names[rule]);
    const bool is_upgrade = replay->other_rules == 1;
    if (off.count)
        store_log(store, is_upgrade ? STORE_LOG_WARNING : STORE_LOG_INFO,
                  "%sthese rules are off: %s; `atmosctl rule NAME on` switches one on",
                  is_upgrade ? "the world was stored by 0.1.0, so " : "", off.items);
    list_free(&off);
}

static void report_recovery(const Store *store, const Replay *replay) {
    if (replay->damaged_checkpoints)
        store_log(store, STORE_LOG_ERROR,
                  "used the earlier checkpoint of tick %" PRIu64 " in place of the damaged one; check the disk",
                  replay->first_tick);
    if (replay->other_rules)
        store_log(store, STORE_LOG_WARNING,
                  "the world was stored under rules version %u and goes on under version %d, so it is unverified",
                  replay->other_rules, RULES_VERSION);
    report_rules(store, replay);
    if (replay->commands_now_refused)
        store_log(store, STORE_LOG_WARNING, "commands that were accepted and can no longer be applied: %" PRIu64,
                  replay->commands_now_refused);
    store_log(store, STORE_LOG_INFO,
              "recovered tick %" PRIu64 " from the checkpoint of tick %" PRIu64 " and %" PRIu64 " later command%s",
              replay->simulation.world->tick, replay->first_tick, replay->commands, replay->commands == 1 ? "" : "s");
}

static void take_over(Store *store, Replay *replay) {
    store->checkpoint = replay->checkpoints.items[replay->start];
    store->journal_id = replay->journal_id;
    store->journal_bytes = replay->journal_bytes;
    store->phase = SAVE_PRUNING;
    store->need = replay_is_at_its_start(replay) ? NEED_NONE : NEED_AT_CLOSE;
    if (replay->found_damage || !replay->is_comparable || store->checkpoint.is_fork) store->need = NEED_NOW;
    if (replay->found_damage) store->file = FILE_DAMAGED;
    store->writer.oldest_tick = past_first_tick(&replay->past);
    store->counters.recovered = true;
    store->counters.checkpoints_damaged = replay->damaged_checkpoints;
    store->simulation = replay->simulation;
    replay->simulation = (Simulation){0};
    store->outcomes = replay->outcomes;
    replay->outcomes = (Bytes){0};

    // A crash may have left parts under later ids. If they cannot be read, the file is about to be replaced.
    int64_t last_id = 0;
    if (!checkpoint_last_id(replay->database, &last_id, NULL)) store->file = FILE_DAMAGED;
    store->last_checkpoint_id = last_id > store->checkpoint.id ? last_id : store->checkpoint.id;
}

static void advise_starting_over(const Store *store) {
    store_log(
        store, STORE_LOG_ERROR,
        "if the file is damaged, \"atmosd backup\" copies what can be rescued. Failing that, serve an earlier backup, "
        "or add --fresh to move it aside and start again");
}

static bool recover(Store *store, Error *error) {
    Recovery recovery = {.store = store, .note = recovery_note_open(store->writer.folder.directory)};
    Replay *replay = &recovery.replay;
    *replay = (Replay){.database = store->writer.database,
                       .from_tick = UINT64_MAX,
                       .to_tick = UINT64_MAX,
                       .context = &recovery,
                       .warn = log_damage,
                       .before_command = before_command};
    const bool begun = replay_begin(replay, error);
    const uint64_t start_ns = uv_hrtime();
    const bool recovered = begun && replay_run(replay, error);
    store->replay_ns = uv_hrtime() - start_ns;
    store->recovery_note = recovery_note_close(&recovery.note);
    if (recovered) {
        report_recovery(store, replay);
        take_over(store, replay);
    } else if (begun) {
        store_log(store, STORE_LOG_ERROR,
                  "\"atmosd backup --to %" PRIu64 "\" copies this world as far as its journal can be read",
                  replay->simulation.world->tick);
    } else if (replay->found_damage) {
        advise_starting_over(store);
    }
    if (!recovered && store->recovery_note) unlink(store->recovery_note); // no command is to blame
    replay_free(replay);
    return recovered;
}

// A world that is resumed is no longer scratch, and one whose digest was lost takes that of the file it is served with.
static bool update_origin(Store *store, const StoreOptions *options, Error *error) {
    Writer *writer = &store->writer;
    const Origin stored = writer->origin;
    writer->origin = (Origin){.digest = stored.digest, .identity = stored.identity};
    if (!stored.digest && options->start == STORE_CONTINUE) writer->origin.digest = options->digest;
    if (!stored.scratch && (writer->origin.digest == stored.digest || store->file == FILE_DAMAGED)) return true;
    return database_begin_writing(writer->database, error) && origin_write(writer->database, &writer->origin, error);
}

static bool resume(Store *store, const StoreOptions *options, Error *error) {
    Writer *writer = &store->writer;
    const char *path = writer->folder.world_path;
    Error cause;
    simulation_free(&store->simulation);
    writer->database = database_open(path, DATABASE_WRITE, &cause);
    if (writer->database)
        origin_read(writer->database, &writer->origin, NULL); // the replay reports damage to it
    else
        advise_starting_over(store);
    if (options->start == STORE_CONTINUE && writer->origin.digest && writer->origin.digest != options->digest)
        return failure(error, ERROR_BAD_REQUEST,
                       "the world file has changed since %s was made from it. Add --resume to go on with the stored "
                       "world and ignore the file, or --fresh to start from the file and move the stored world aside",
                       path);
    return (writer->database && recover(store, &cause) && update_origin(store, options, &cause)) ||
           failure(error, ERROR_STORAGE, "cannot recover %s: %s", path, cause.message);
}

static bool set_old_world_aside(const Store *store, const StoreOptions *options, Error *error) {
    const Folder *folder = &store->writer.folder;
    const bool is_wanted =
        options->start == STORE_FRESH ? store_exists(options->directory) : store_is_kept(options->directory);
    if (!is_wanted) return true;
    // Opening and closing it folds its log in. If it cannot be read, the log is moved with it.
    database_close(database_open(folder->world_path, DATABASE_WRITE, NULL));
    char *new_path = NULL;
    const bool moved = folder_move_aside(folder, &new_path, error);
    if (moved) store_log(store, STORE_LOG_INFO, "moved the stored world aside, to %s", new_path);
    free(new_path);
    return moved;
}

static bool create(Store *store, const StoreOptions *options, Error *error) {
    Writer *writer = &store->writer;
    Folder *folder = &writer->folder;
    Simulation *simulation = &store->simulation;
    if (!simulation->world) return failure(error, ERROR_BAD_REQUEST, "%s holds no world to resume", options->directory);
    schedule_apply(&simulation->schedule, simulation->world, NULL, NULL);
    writer->origin = (Origin){
        .digest = options->digest, .scratch = options->start == STORE_SCRATCH, .identity = origin_new_identity()};
    Rewrite rewrite = {.simulation = simulation, .origin = writer->origin};
    Error cause;
    if (rewrite_database(&rewrite, folder->draft_path, &cause)) {
        const bool installed = set_old_world_aside(store, options, error) && folder_install_draft(folder, error);
        folder_remove_draft(folder);
        if (!installed) return false;
        writer->database = database_open(folder->world_path, DATABASE_WRITE, &cause);
    }
    RecoveryNote note = recovery_note_open(folder->directory); // about the world that was here before
    unlink(note.path);
    free(recovery_note_close(&note));
    store->checkpoint = rewrite.checkpoint;
    store->last_checkpoint_id = rewrite.checkpoint.id;
    store->counters.checkpoints = 1;
    store->counters.bytes_written = rewrite.checkpoint.bytes;
    return writer->database || failure(error, ERROR_STORAGE, "cannot write %s: %s", folder->world_path, cause.message);
}

static bool should_resume(const StoreOptions *options) {
    if (options->start == STORE_RESUME) return store_exists(options->directory);
    return options->start == STORE_CONTINUE && store_is_kept(options->directory);
}

bool startup_load(Store *store, const StoreOptions *options, Error *error) {
    const bool loaded = should_resume(options) ? resume(store, options, error) : create(store, options, error);
    if (!loaded) return false;
    Writer *writer = &store->writer;
    store->origin = writer->origin;
    folder_note_files(&writer->folder);
    writer->database_bytes = folder_database_bytes(&writer->folder);
    store->counters.durable_tick = store->simulation.world->tick;
    store->counters.checkpoint_tick = store->checkpoint.tick;
    store->counters.oldest_tick = writer->oldest_tick;
    store->counters.database_bytes = writer->database_bytes;
    return true;
}
