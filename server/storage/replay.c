#include "server/storage/replay.h"

#include "common/state/hash.h"

#include <inttypes.h>

#define WARN(replay, ...)                                                                                              \
    do {                                                                                                               \
        Text warning = {0};                                                                                            \
        text_printf(&warning, __VA_ARGS__);                                                                            \
        (replay)->warn((replay)->context, warning.items);                                                              \
        list_free(&warning);                                                                                           \
    } while (0)

static uint64_t present_tick(const Replay *replay) { return replay->simulation.world->tick; }

static void compare(Replay *replay, uint32_t rules, bool has_hash, uint64_t stored) {
    if (rules != RULES_VERSION) {
        replay->other_rules = rules;
        replay->is_comparable = false;
    }
    if (!replay->is_comparable || !has_hash) return;
    const uint64_t found = world_hash(replay->simulation.world);
    if (found == stored) {
        replay->hashes_matched++;
        return;
    }
    replay->is_comparable = false;
    if (replay->diverged) return;
    replay->diverged = true;
    WARN(replay, "at tick %" PRIu64 " the replayed world has hash %016" PRIx64 ", but %016" PRIx64 " was stored",
         present_tick(replay), found, stored);
}

static bool read_checkpoint(Replay *replay, Checkpoint *checkpoint, Simulation *into) {
    Error cause;
    if (checkpoint_load(replay->database, checkpoint, into, &cause)) return true;
    WARN(replay, "checkpoint %" PRId64 ", of tick %" PRIu64 ", is damaged: %s", checkpoint->id, checkpoint->tick,
         cause.message);
    checkpoint->damaged = true;
    replay->damaged_checkpoints++;
    return false;
}

static bool start_from(Replay *replay, Checkpoint *checkpoint) {
    Simulation loaded = {0};
    if (!read_checkpoint(replay, checkpoint, &loaded)) return false;
    simulation_free(&replay->simulation);
    replay->simulation = loaded;
    replay->is_comparable = true;
    compare(replay, checkpoint->rules, true, checkpoint->hash);
    return true;
}

bool replay_begin(Replay *replay, Error *error) {
    if (!checkpoints_read(replay->database, &replay->checkpoints, error)) return false;
    const uint32_t count = replay->checkpoints.count;
    uint32_t suitable = count;
    while (suitable && replay->checkpoints.items[suitable - 1].tick > replay->from_tick) suitable--;
    // Asked for all of history, it must not skip to a later checkpoint of the same tick.
    if (!replay->from_tick) suitable = 0;
    for (uint32_t attempt = 0; attempt < count; attempt++) {
        replay->start = attempt < suitable ? suitable - 1 - attempt : attempt;
        Checkpoint *checkpoint = &replay->checkpoints.items[replay->start];
        if (!start_from(replay, checkpoint)) continue;
        replay->next_checkpoint = attempt < suitable ? suitable : attempt + 1;
        replay->journal_id = checkpoint->journal_id;
        replay->journal_bytes = checkpoint->journal_bytes;
        replay->first_tick = present_tick(replay);
        return true;
    }
    return failure(error, ERROR_STORAGE, "no checkpoint in it can be read");
}

typedef struct {
    Replay *replay;
    Error *error;
    bool failed, arrived; // arrived: history goes past to_tick
} Walk;

// Returns whether the walk goes on.
static bool advance(Walk *walk, uint64_t tick) {
    Replay *replay = walk->replay;
    while (present_tick(replay) < tick) {
        walk->arrived = present_tick(replay) >= replay->to_tick;
        if (walk->arrived) return false;
        if (replay->each_tick) replay->each_tick(replay->context, replay->simulation.world);
        simulation_tick(&replay->simulation);
    }
    return true;
}

// Checks the checkpoints that were taken after the last row passed.
static bool pass_checkpoints(Walk *walk) {
    Replay *replay = walk->replay;
    for (; replay->next_checkpoint < replay->checkpoints.count; replay->next_checkpoint++) {
        Checkpoint *checkpoint = &replay->checkpoints.items[replay->next_checkpoint];
        if (!checkpoint->damaged) {
            if (checkpoint->journal_id > replay->journal_id) break;
            if (!advance(walk, checkpoint->tick)) return false;
            compare(replay, checkpoint->rules, true, checkpoint->hash);
        }
        // A replay that has parted from the stored history rejoins it here.
        if (replay->is_comparable)
            read_checkpoint(replay, checkpoint, NULL);
        else
            start_from(replay, checkpoint);
    }
    return true;
}

static bool report_loss(Walk *walk, const char *fault) {
    walk->replay->is_cut = true;
    walk->failed = true;
    return failure(walk->error, ERROR_STORAGE, "row %" PRId64 " of its journal is %s, so history ends at tick %" PRIu64,
                   walk->replay->journal_id + 1, fault, present_tick(walk->replay));
}

static bool pass_row(void *context, const JournalRow *row, bool intact) {
    Walk *walk = context;
    Replay *replay = walk->replay;
    if (!pass_checkpoints(walk)) return false;
    if (row->id != replay->journal_id + 1) return report_loss(walk, "missing");
    if (row->command_bytes && (!intact || row->tick < present_tick(replay))) return report_loss(walk, "damaged");
    if (!intact) {
        WARN(replay, "row %" PRId64 " of the journal is damaged; it holds no command", row->id);
        replay->damaged_marks++;
    } else {
        if (!advance(walk, row->tick)) return false;
        // A checkpoint can overtake a mark that was being written.
        if (row->tick == present_tick(replay)) compare(replay, row->rules, row->has_hash, row->hash);
    }
    for (ByteReader batch = reader_of(row->commands, row->command_bytes); batch.at != batch.end; replay->commands++) {
        Error refusal; // it was refused the first time too
        simulation_apply(&replay->simulation, &batch, &refusal);
    }
    replay->journal_id = row->id;
    replay->journal_bytes += journal_row_bytes(row);
    return true;
}

static bool is_cut_short(const Replay *replay) {
    for (uint32_t i = replay->start; i < replay->checkpoints.count; i++)
        if (!replay->checkpoints.items[i].damaged && replay->checkpoints.items[i].journal_id > replay->journal_id)
            return true;
    return false;
}

bool replay_run(Replay *replay, Error *error) {
    Walk walk = {replay, error, false, false};
    if (!journal_scan(replay->database, replay->journal_id, pass_row, &walk, error)) return false;
    if (!walk.failed && !walk.arrived && pass_checkpoints(&walk) && is_cut_short(replay)) report_loss(&walk, "missing");
    if (replay->each_tick) replay->each_tick(replay->context, replay->simulation.world);
    return !walk.failed;
}

void replay_free(Replay *replay) {
    simulation_free(&replay->simulation);
    list_free(&replay->checkpoints);
}
