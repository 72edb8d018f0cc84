// Starting a store: recovering the world that a folder holds, or giving it a new one.
#include "server/storage/replay.h"
#include "server/storage/store_state.h"

#include <inttypes.h>
#include <signal.h>

enum { LARGE_WORLD_ITEMS = 1 << 16 }; // cells and things: a checkpoint of some megabytes

bool store_exists(const char *directory) {
    char *path = database_path(directory);
    const bool exists = path_exists(path);
    free(path);
    return exists;
}

bool store_is_kept(const char *directory) {
    char *path = database_path(directory);
    Origin origin = {0};
    Database *database = database_open(path, DATABASE_READ, NULL);
    if (database) origin_read(database, &origin, NULL);
    database_close(database);
    free(path);
    return store_exists(directory) && !origin.scratch;
}

static void log_damage(void *store, const char *text) { store_log(store, STORE_LOG_ERROR, "%s", text); }

// A damaged checkpoint must not count among those that are kept.
static void replace_damaged(Store *store, const Replay *replay) {
    for (uint32_t i = 0; i < replay->checkpoints.count; i++)
        if (replay->checkpoints.items[i].damaged)
            checkpoint_forget(store->writer.database, replay->checkpoints.items[i].id, NULL);
    store->counters.checkpoints_damaged = replay->damaged_checkpoints;
    store->needs_checkpoint = replay->damaged_checkpoints || replay->damaged_marks || !replay->is_comparable;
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
    store_log(store, STORE_LOG_INFO,
              "recovered tick %" PRIu64 " from the checkpoint of tick %" PRIu64 " and %" PRIu64 " later command%s",
              replay->simulation.world->tick, replay->first_tick, replay->commands, replay->commands == 1 ? "" : "s");
}

static bool recover(Store *store, Error *error) {
    Replay replay = {.database = store->writer.database,
                     .from_tick = UINT64_MAX,
                     .to_tick = UINT64_MAX,
                     .context = store,
                     .warn = log_damage};
    bool recovered = replay_begin(&replay, error);
    const uint64_t start_ns = uv_hrtime();
    if (recovered && !replay_run(&replay, error)) {
        store_log(store, STORE_LOG_ERROR,
                  "\"atmosd backup --to %" PRIu64 "\" copies this world as far as its journal can be read",
                  replay.simulation.world->tick);
        recovered = false;
    }
    if (recovered) {
        store->replay_ns = uv_hrtime() - start_ns;
        store->checkpoint = replay.checkpoints.items[replay.start];
        store->journal_id = replay.journal_id;
        store->journal_bytes = replay.journal_bytes;
        store->has_unsaved_changes = replay.commands || replay.simulation.world->tick != replay.first_tick;
        store->writer.oldest_tick = replay.checkpoints.items[0].tick;
        store->counters.recovered = true;
        recovered = checkpoint_next_id(replay.database, &store->checkpoint.id, error);
        store->checkpoint.id--;
        report_recovery(store, &replay);
        replace_damaged(store, &replay);
        store->simulation = replay.simulation;
        replay.simulation = (Simulation){0};
    }
    replay_free(&replay);
    return recovered;
}

static bool resume(Store *store, const StoreOptions *options, Error *error) {
    const char *path = store->folder.world_path;
    Error cause;
    Origin origin = {0};
    simulation_free(&store->simulation);
    Database *database = store->writer.database = database_open(path, DATABASE_WRITE, &cause);
    const bool opened = database && origin_read(database, &origin, &cause);
    if (opened && options->start == STORE_CONTINUE && origin.digest != options->digest)
        return failure(error, ERROR_BAD_REQUEST,
                       "the world file has changed since %s was made from it. Add --resume to go on with the stored "
                       "world and ignore the file, or --fresh to start from the file and move the stored world aside",
                       path);
    return (opened && recover(store, &cause) &&
            (!origin.scratch || origin_write(database, &(Origin){origin.digest, false}, &cause))) ||
           failure(error, ERROR_STORAGE, "cannot recover %s: %s", path, cause.message);
}

static bool set_old_world_aside(const Store *store, const StoreOptions *options, Error *error) {
    if (!(options->start == STORE_FRESH ? store_exists : store_is_kept)(options->directory)) return true;
    // Opening and closing it folds its log in. If it cannot be read, the log is moved with it.
    database_close(database_open(store->folder.world_path, DATABASE_WRITE, NULL));
    char *new_path = NULL;
    const bool moved = folder_move_aside(&store->folder, &new_path, error);
    if (moved) store_log(store, STORE_LOG_INFO, "moved the stored world aside, to %s", new_path);
    free(new_path);
    return moved;
}

static bool create(Store *store, const StoreOptions *options, Error *error) {
    const Folder *folder = &store->folder;
    Simulation *simulation = &store->simulation;
    if (!simulation->world) return failure(error, ERROR_BAD_REQUEST, "%s holds no world to resume", options->directory);
    schedule_apply(&simulation->schedule, simulation->world, NULL, NULL);
    store->checkpoint.id = 1;
    Error cause;
    const bool is_large = simulation->world->cell_count + simulation->world->things.count > LARGE_WORLD_ITEMS;
    Database *draft = database_open(folder->draft_path, is_large ? DATABASE_CREATE_LARGE : DATABASE_CREATE, &cause);
    const bool written = draft &&
                         origin_write(draft, &(Origin){options->digest, options->start == STORE_SCRATCH}, &cause) &&
                         checkpoint_write(draft, simulation, &store->checkpoint, &cause);
    database_close(draft);
    if (written) {
        if (!set_old_world_aside(store, options, error) || !folder_install_draft(folder, error)) return false;
        store->writer.database = database_open(folder->world_path, DATABASE_WRITE, &cause);
    }
    store->counters.checkpoints = 1;
    store->counters.bytes_written = store->checkpoint.bytes;
    return store->writer.database ||
           failure(error, ERROR_STORAGE, "cannot write %s: %s", folder->world_path, cause.message);
}

static bool should_resume(const StoreOptions *options) {
    return options->start == STORE_RESUME ? store_exists(options->directory)
                                          : options->start == STORE_CONTINUE && store_is_kept(options->directory);
}

Store *store_open(uv_loop_t *loop, const StoreOptions *options, Error *error) {
    // Past a limit on file size, a write should fail as it does on a full disk, and not end the process.
    signal(SIGXFSZ, SIG_IGN);
    const uint64_t start_ns = uv_hrtime();
    Store *store = allocate_zeroed(1, sizeof *store);
    store->context = options->context;
    store->log = options->log;
    store->ticks_released = options->ticks_released;
    store->writer.history_bytes = options->history_bytes ? options->history_bytes : DEFAULT_HISTORY_BYTES;
    store->simulation.world = options->world;
    if (options->schedule) {
        store->simulation.schedule = *options->schedule;
        *options->schedule = (Schedule){0};
    }

    if (!folder_lock(&store->folder, options->directory, error) ||
        !(should_resume(options) ? resume : create)(store, options, error)) {
        database_close(store->writer.database);
        store_free(store);
        return NULL;
    }
    store->writer.needs_sweep = store->counters.recovered;
    store->counters.durable_tick = store->simulation.world->tick;
    store->counters.checkpoint_tick = store->checkpoint.tick;
    store->counters.oldest_tick = store->writer.oldest_tick;
    store->counters.database_bytes = database_bytes(store->writer.database);
    store->counters.recovery_seconds = (double)(uv_hrtime() - start_ns) * 1e-9;
    store_start(store, loop);
    return store;
}
