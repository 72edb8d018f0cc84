// A replay loads one checkpoint, and then takes the journal's rows in order: it ticks up to the row's tick, compares
// hashes, and applies the row's commands. It verifies each later checkpoint as it passes it. Once its hashes can no
// longer be compared, as under other rules, it loads the next checkpoint instead, and so rejoins the stored history.
// At a rewind it loads the next timeline's fork, so it also verifies the futures that were abandoned.
#include "server/storage/replay.h"

#include "common/state/hash.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 2, 3))) static void warn(const Replay *replay, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    replay->warn(replay->context, text);
}

static uint64_t present_tick(const Replay *replay) { return replay->simulation.world->tick; }

// Returns true the first time, which is the only one worth reporting.
static bool note_divergence(Replay *replay) {
    const bool is_first = !replay->diverged;
    replay->diverged = true;
    replay->is_comparable = false;
    return is_first;
}

static void compare(Replay *replay, uint32_t rules, bool has_hash, uint64_t stored) {
    if (rules != RULES_VERSION) {
        replay->other_rules = rules;
        replay->is_comparable = false;
    }
    if (!replay->is_comparable || !has_hash) return;
    const uint64_t found = world_hash(replay->simulation.world);
    if (found == stored)
        replay->hashes_matched++;
    else if (note_divergence(replay))
        warn(replay, "at tick %" PRIu64 " the replayed world has hash %016" PRIx64 ", but %016" PRIx64 " was stored",
             present_tick(replay), found, stored);
}

static void report_damaged(Replay *replay, const Checkpoint *checkpoint, const Error *cause) {
    warn(replay, "checkpoint %" PRId64 ", of tick %" PRIu64 ", is damaged: %s", checkpoint->id, checkpoint->tick,
         cause->message);
    replay->damaged_checkpoints++;
    replay->found_damage = true;
}

static CheckpointLoad start_from(Replay *replay, const Checkpoint *checkpoint, Error *error) {
    Simulation loaded = {0};
    Error cause;
    const CheckpointLoad result = checkpoint_load(replay->database, checkpoint, &loaded, &cause);
    if (result == CHECKPOINT_DAMAGED) report_damaged(replay, checkpoint, &cause);
    if (result == CHECKPOINT_UNREADABLE)
        error_set(error, ERROR_STORAGE, NULL,
                  "checkpoint %" PRId64 ", of tick %" PRIu64
                  ", is not damaged, but this release cannot read it (%s); use the release that wrote it",
                  checkpoint->id, checkpoint->tick, cause.message);
    if (result != CHECKPOINT_LOADED) return result;
    simulation_free(&replay->simulation);
    replay->simulation = loaded;
    replay->is_comparable = true;
    compare(replay, checkpoint->rules, true, checkpoint->hash);
    return result;
}

static bool is_too_late(const Replay *replay, const Checkpoint *checkpoint) {
    for (uint32_t i = 0; i < replay->skipped.count; i++)
        if (checkpoint->journal_id >= replay->skipped.items[i].row) return true;
    if (checkpoint->timeline != replay->from_timeline) return checkpoint->timeline > replay->from_timeline;
    return checkpoint->tick > replay->from_tick;
}

// Tries the checkpoints that are early enough, newest first, and then the later ones, oldest first.
static bool load_first_checkpoint(Replay *replay, Error *error) {
    const uint32_t count = replay->checkpoints.count;
    // Asked for all of history, it must not skip to a later checkpoint of tick 0.
    uint32_t early = replay->from_tick || replay->from_timeline ? count : 0;
    while (early && is_too_late(replay, &replay->checkpoints.items[early - 1])) early--;
    for (uint32_t attempt = 0; attempt < count; attempt++) {
        replay->start = attempt < early ? early - 1 - attempt : attempt;
        replay->next_checkpoint = attempt < early ? early : attempt + 1;
        const CheckpointLoad result = start_from(replay, &replay->checkpoints.items[replay->start], error);
        if (result != CHECKPOINT_DAMAGED) return result == CHECKPOINT_LOADED;
    }
    replay->found_damage = true;
    return failure(error, ERROR_STORAGE, "no checkpoint in it can be read");
}

static bool read_tables(Replay *replay, Error *error) {
    Error cause;
    if (!origin_read(replay->database, &replay->origin, &cause)) {
        warn(replay, "the record of which world file it was made from cannot be read: %s", cause.message);
        replay->found_damage = true;
    }
    if (checkpoints_read(replay->database, &replay->checkpoints, &cause)) return true;
    warn(replay, "the list of checkpoints cannot be read: %s", cause.message);
    replay->found_damage = true;
    return checkpoints_salvage(replay->database, &replay->checkpoints, error);
}

// Recovery names no timeline, since damage could hide the newest, and it must not stop short of that unawares.
static uint32_t timeline_at(const Replay *replay, uint64_t tick) {
    const uint32_t last = replay->has_timeline ? replay->timeline : NEWEST_TIMELINE;
    return tick == UINT64_MAX || !replay->past.count ? last : past_timeline_at(&replay->past, tick);
}

static void find_timelines(Replay *replay) {
    replay->past = past_of(&replay->checkpoints, replay->has_timeline ? replay->timeline : NEWEST_TIMELINE);
    const bool wants_all = !replay->from_tick && replay->to_tick;
    replay->from_timeline = wants_all ? 0 : timeline_at(replay, replay->from_tick);
    replay->to_timeline = timeline_at(replay, replay->to_tick);
}

bool replay_begin(Replay *replay, Error *error) {
    database_begin_reading(replay->database);
    const bool has_tables = read_tables(replay, error);
    find_timelines(replay);
    const bool begun = has_tables && load_first_checkpoint(replay, error);
    if (begun) {
        const Checkpoint *start = &replay->checkpoints.items[replay->start];
        replay->journal_id = start->journal_id;
        replay->journal_bytes = start->journal_bytes;
        replay->first_tick = present_tick(replay);
        journal_reader_start(&replay->journal, replay->database, start->journal_id);
    }
    database_end_reading(replay->database);
    return begun;
}

static bool must_stop(const Replay *replay) {
    if (replay->is_cancelled && atomic_load(replay->is_cancelled)) return true;
    return replay->simulation.timeline >= replay->to_timeline && present_tick(replay) >= replay->to_tick;
}

static bool is_in_past(const Replay *replay) {
    return !replay->past.count || past_timeline_at(&replay->past, present_tick(replay)) == replay->simulation.timeline;
}

// Later commands may name things by the ids that 0.1.0 gave them, so its history must hand out the same ones.
static void follow_rules(Replay *replay, uint32_t rules) { replay->simulation.world->things.reuses_ids = rules == 1; }

// Returns false if it stopped at `to_tick` first.
static bool advance(Replay *replay, uint64_t tick) {
    while (present_tick(replay) < tick) {
        if (must_stop(replay)) return false;
        if (replay->each_tick && is_in_past(replay)) replay->each_tick(replay->context, replay->simulation.world);
        simulation_tick(&replay->simulation);
        notices_drop_all(&replay->simulation.world->notices);
    }
    return true;
}

static void verify_or_rejoin(Replay *replay, const Checkpoint *checkpoint) {
    Error cause;
    if (checkpoint_is_gone(replay->database, checkpoint->id)) return;
    if (replay->is_comparable || replay->commands_skipped) {
        if (!checkpoint_verify(replay->database, checkpoint, &cause)) report_damaged(replay, checkpoint, &cause);
    } else if (start_from(replay, checkpoint, &cause) == CHECKPOINT_UNREADABLE) {
        warn(replay, "%s", cause.message);
    }
}

// Passes the checkpoints that were taken before the next row. Returns false if it stopped at `to_tick` first.
static bool pass_checkpoints(Replay *replay) {
    for (; replay->next_checkpoint < replay->checkpoints.count; replay->next_checkpoint++) {
        const Checkpoint *checkpoint = &replay->checkpoints.items[replay->next_checkpoint];
        if (!checkpoint->damaged) {
            if (checkpoint->journal_id > replay->journal_id) break;
            follow_rules(replay, checkpoint->rules);
            if (!advance(replay, checkpoint->tick)) return false;
            compare(replay, checkpoint->rules, true, checkpoint->hash);
        }
        database_begin_reading(replay->database);
        verify_or_rejoin(replay, checkpoint);
        database_end_reading(replay->database);
    }
    return true;
}

static bool is_skipped(const Replay *replay, CommandId id) {
    for (uint32_t i = 0; i < replay->skipped.count; i++)
        if (replay->skipped.items[i].row == id.row && replay->skipped.items[i].number == id.number) return true;
    return false;
}

// A command with no stored outcome was never answered with a refusal, so this release is free to decide it.
static void apply_command(Replay *replay, CommandId id, const BatchEntry *entry, StoredOutcome stored) {
    if (replay->before_command) replay->before_command(replay->context, id, entry, stored);
    Error refusal;
    const bool accepted = simulation_apply(&replay->simulation, entry->command, &refusal);
    notices_drop_all(&replay->simulation.world->notices);
    outcome_put(&replay->outcomes, accepted || stored == OUTCOME_ACCEPTED ? NULL : &refusal);
    if (accepted || stored != OUTCOME_ACCEPTED) return;
    if (!replay->is_comparable)
        replay->commands_now_refused++;
    else if (note_divergence(replay))
        warn(replay, "command %" PRId64 ".%" PRId64 " was accepted, but the replay refuses it: %s", id.row, id.number,
             refusal.message);
}

static void apply_batch(Replay *replay, const BufferedRow *buffered) {
    const JournalRow *row = &buffered->row;
    ByteReader batch = reader_of(row->commands, row->command_bytes);
    ByteReader outcomes = reader_of(buffered->outcomes, buffered->outcome_bytes);
    replay->outcomes.count = 0;
    BatchEntry entry;
    for (CommandId id = {row->id, 1}; batch_take(&batch, row->format, &entry); id.number++) {
        replay->commands++;
        const StoredOutcome stored = outcome_take(&outcomes, &replay->outcomes);
        if (is_skipped(replay, id)) {
            replay->commands_skipped++;
            replay->is_comparable = false;
        } else if (stored != OUTCOME_REFUSED) {
            apply_command(replay, id, &entry, stored);
        }
    }
}

static bool is_readable(const JournalRow *row) {
    ByteReader batch = reader_of(row->commands, row->command_bytes);
    BatchEntry entry;
    while (batch_take(&batch, row->format, &entry)) continue;
    return !batch.problem;
}

// Why the replay cannot go on with this row, or NULL.
static const char *fault_of(const Replay *replay, const BufferedRow *buffered) {
    const JournalRow *row = &buffered->row;
    if (row->id != replay->journal_id + 1) return "missing";
    if (!row->command_bytes) return NULL;
    if (!buffered->intact || row->tick < present_tick(replay)) return "damaged";
    return is_readable(row) ? NULL : "from a newer release";
}

// Returns false if it stopped at `to_tick` first.
static bool reach_row(Replay *replay, const BufferedRow *buffered) {
    const JournalRow *row = &buffered->row;
    if (buffered->intact) {
        follow_rules(replay, row->rules);
        if (!advance(replay, row->tick)) return false;
        // A checkpoint can overtake a mark that was being written.
        if (row->tick == present_tick(replay)) compare(replay, row->rules, row->has_hash, row->hash);
    } else {
        warn(replay, "row %" PRId64 " of the journal is damaged; it holds no command", row->id);
        replay->found_damage = true;
    }
    return true;
}

// Loads the world that the rewind in this row made.
static bool load_fork(Replay *replay, const JournalRow *row) {
    for (uint32_t i = replay->next_checkpoint; i < replay->checkpoints.count; i++) {
        const Checkpoint *fork = &replay->checkpoints.items[i];
        if (fork->damaged || !fork->is_fork || fork->journal_id != row->id) continue;
        database_begin_reading(replay->database);
        const bool loaded =
            !checkpoint_is_gone(replay->database, fork->id) && start_from(replay, fork, NULL) == CHECKPOINT_LOADED;
        database_end_reading(replay->database);
        if (!loaded) return false;
        replay->next_checkpoint = i + 1;
        replay->rewinds++;
        replay->outcomes.count = 0;
        outcome_put(&replay->outcomes, NULL);
        return true;
    }
    return false;
}

static bool has_reached_final_checkpoint(const Replay *replay) {
    for (uint32_t i = replay->start; i < replay->checkpoints.count; i++) {
        const Checkpoint *checkpoint = &replay->checkpoints.items[i];
        if (checkpoint->id == replay->origin.final_checkpoint && !checkpoint->damaged)
            return checkpoint->journal_id <= replay->journal_id && checkpoint->tick == present_tick(replay);
    }
    return false;
}

static bool was_dropped_meanwhile(const Replay *replay) {
    Checkpoints now = {0};
    const bool dropped = checkpoints_read(replay->database, &now, NULL) && now.count && !now.items[0].damaged &&
                         now.items[0].journal_id > replay->journal_id;
    list_free(&now);
    return dropped;
}

// The next row cannot be used. Returns true if nothing is lost by that.
static bool end_early(Replay *replay, const char *fault, Error *error) {
    if (was_dropped_meanwhile(replay))
        return failure(error, ERROR_LIMIT,
                       "its server has meanwhile dropped the history after tick %" PRIu64
                       ", to keep within --history; use a backup, or a later tick",
                       present_tick(replay));
    replay->found_damage = true;
    if (has_reached_final_checkpoint(replay)) {
        warn(replay, "row %" PRId64 " of the journal is %s; the last checkpoint holds everything",
             replay->journal_id + 1, fault);
        return true;
    }
    replay->is_cut = true;
    return failure(error, ERROR_STORAGE, "row %" PRId64 " of its journal is %s, so history ends at tick %" PRIu64,
                   replay->journal_id + 1, fault, present_tick(replay));
}

static bool a_checkpoint_needs_more_rows(const Replay *replay) {
    for (uint32_t i = replay->start; i < replay->checkpoints.count; i++)
        if (!replay->checkpoints.items[i].damaged && replay->checkpoints.items[i].journal_id > replay->journal_id)
            return true;
    return false;
}

static bool pass_history(Replay *replay, Error *error) {
    for (;;) {
        const BufferedRow *buffered = journal_reader_next(&replay->journal);
        // The replay may end here, and the outcomes of a row that the first checkpoint includes are not known yet.
        if (buffered && buffered->intact && buffered->row.id == replay->journal_id + 1 && !replay->outcomes.count)
            put_bytes(&replay->outcomes, buffered->row.outcomes, buffered->row.outcome_bytes);
        if (!pass_checkpoints(replay)) return true;
        if (!buffered) break;
        const char *fault = fault_of(replay, buffered);
        if (fault) return end_early(replay, fault, error);
        if (!reach_row(replay, buffered)) return true;
        const JournalRow *row = &buffered->row;
        if (batch_is_rewind(reader_of(row->commands, row->command_bytes), row->format)) {
            replay->met_rewind = replay->simulation.timeline >= replay->to_timeline;
            if (replay->met_rewind) return true;
            if (replay->commands_skipped)
                return failure(error, ERROR_BAD_REQUEST, "a command from before a rewind cannot be left out");
            if (!load_fork(replay, row)) return end_early(replay, "a rewind whose checkpoint cannot be read", error);
        } else {
            apply_batch(replay, buffered);
        }
        replay->journal_id = row->id;
        replay->journal_bytes += journal_row_bytes(row);
    }
    if (replay->journal.rest == JOURNAL_UNREADABLE) return end_early(replay, "damaged", error);
    return !a_checkpoint_needs_more_rows(replay) || end_early(replay, "missing", error);
}

bool replay_run(Replay *replay, Error *error) {
    const bool passed = pass_history(replay, error);
    follow_rules(replay, RULES_VERSION);
    journal_reader_free(&replay->journal);
    if (replay->each_tick) replay->each_tick(replay->context, replay->simulation.world);
    return passed;
}

bool replay_is_at_its_start(const Replay *replay) {
    return !replay->commands && !replay->rewinds && present_tick(replay) == replay->first_tick;
}

void replay_free(Replay *replay) {
    simulation_free(&replay->simulation);
    list_free(&replay->checkpoints);
    list_free(&replay->past);
    list_free(&replay->outcomes);
    journal_reader_free(&replay->journal);
}
