#include "server/storage/rewind.h"

#include "server/storage/replay.h"

#include <inttypes.h>

static void note_warning(void *context, const char *text) {
    (void)context;
    (void)text; // the replay's flags say all that matters here
}

static bool is_kept(const Rewind *rewind, const Replay *replay, Error *error) {
    if (rewind->target.undone)
        return replay->past.count ||
               failure(error, ERROR_NOT_FOUND, "what rewind %u left behind is no longer kept: see --history",
                       rewind->target.undone);
    return replay->to_tick >= past_first_tick(&replay->past) ||
           failure(error, ERROR_NOT_FOUND, "tick %" PRIu64 " is no longer kept: history begins at tick %" PRIu64,
                   replay->to_tick, past_first_tick(&replay->past));
}

// The last second of ticks may be in no row yet, and then has no commands either.
static void pass_unstored_ticks(const Rewind *rewind, Replay *replay, const JournalRow *row) {
    Simulation *simulation = &replay->simulation;
    if (simulation->timeline != rewind->timeline || replay->journal_id + 1 != row->id) return;
    while (simulation->world->tick < replay->to_tick) simulation_tick(simulation);
}

static bool is_faithful(const Rewind *rewind, const Replay *replay, Error *error) {
    const Simulation *simulation = &replay->simulation;
    if (atomic_load(&rewind->is_cancelled)) return failure(error, ERROR_IO, "the server is stopping");
    const bool has_arrived = rewind->target.undone ? replay->met_rewind : simulation->world->tick == replay->to_tick;
    if (!has_arrived || simulation->timeline != replay->to_timeline)
        return failure(error, ERROR_STORAGE, "that part of the history is damaged");
    if (replay->is_comparable) return true;
    if (replay->diverged) return failure(error, ERROR_STORAGE, "a replay of that history does not give its hashes");
    return failure(error, ERROR_BAD_REQUEST,
                   "tick %" PRIu64 " was run under rules version %u, so this release cannot bring it back as it was",
                   simulation->world->tick, replay->other_rules);
}

static bool find_world(Database *database, Rewind *rewind, const JournalRow *row, Error *error) {
    const uint32_t undone = rewind->target.undone;
    const uint64_t tick = undone ? UINT64_MAX : rewind->target.tick;
    Replay replay = {.database = database,
                     .has_timeline = true,
                     .timeline = undone ? undone - 1 : rewind->timeline,
                     .from_tick = tick,
                     .to_tick = tick,
                     .is_cancelled = &rewind->is_cancelled,
                     .warn = note_warning};
    bool found = replay_begin(&replay, error) && (undone || replay.past.count) && is_kept(rewind, &replay, error) &&
                 replay_run(&replay, error);
    if (found && !undone) pass_unstored_ticks(rewind, &replay, row);
    found = found && is_faithful(rewind, &replay, error);
    rewind->found_damage = replay.found_damage;
    if (found) {
        rewind->simulation = replay.simulation;
        replay.simulation = (Simulation){0};
    }
    replay_free(&replay);
    return found;
}

bool rewind_write(Database *database, Rewind *rewind, JournalRow *row, Error *error) {
    rewind->refusal = (Error){0}; // of an earlier try, before a repair
    Error refusal = {.code = ERROR_STORAGE, .message = "its checkpoints are damaged"};
    if (!find_world(database, rewind, row, &refusal)) {
        rewind->refusal = refusal;
        return journal_replace(database, row, error);
    }
    Simulation *simulation = &rewind->simulation;
    batch_put_rewind(&rewind->entry, rewind->user, simulation->world->tick, rewind->target.undone);
    row->commands = rewind->entry.items;
    row->command_bytes = rewind->entry.count;

    Checkpoint *fork = &rewind->fork;
    fork->journal_id = row->id;
    fork->journal_bytes += journal_row_bytes(row);
    fork->is_fork = true;
    fork->parent = simulation->timeline;
    simulation->timeline = rewind->timeline + 1;
    if (!database_begin_transaction(database, error)) return false;
    const bool written = journal_replace(database, row, error) && checkpoint_write(database, simulation, fork, error);
    return database_end_transaction(database, written, error);
}

void rewind_free(Rewind *rewind) {
    if (!rewind) return;
    simulation_free(&rewind->simulation);
    list_free(&rewind->entry);
    free(rewind->user);
    free(rewind);
}
