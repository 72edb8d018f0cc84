// atmosd backup: recovers a stored world in memory, writes it to a new database with its sound history, and proves
// that the copy can be recovered. It never writes to the source.
#include "server/storage/backup_command.h"

#include "common/cli/json.h"
#include "common/cli/options.h"
#include "common/cli/terminal.h"
#include "common/state/hash.h"
#include "server/storage/folder.h"
#include "server/storage/replay.h"
#include "server/storage/rewrite.h"
#include "server/storage/scavenge.h"

#include <inttypes.h>
#include <signal.h>

enum { TO, WITHOUT, JSON };

static const Option options[] = {
    [TO] = {"to", "TICK", "end the copy at this tick, to go back in time or to leave damage behind", 0},
    [WITHOUT] = {"without", "COMMAND",
                 "leave out a command that stops the world from starting, by its number in the log", 0},
    [JSON] = {"json", NULL, "print one JSON object", 0},
};

static void print_examples(void) {
    puts("Example:\n"
         "  atmosd backup ~/.local/state/atmosd/base /backups/base-monday\n"
         "  atmosd serve --state /backups/base-monday --resume");
}

static const Usage usage = {
    .command = "atmosd backup",
    .operands = "DIR DEST",
    .about = "Copy the world in the state folder DIR to the folder DEST. Its server may be running.",
    .options = options,
    .option_count = COUNT_OF(options),
    .more_help = print_examples,
};

typedef struct {
    char *source_path;
    const char *destination;
    const char *at_fault; // which of the two an error is about
    uint64_t to_tick;
    CommandIds skipped;
    bool source_is_foreign; // it is no stored world that this release can open
    uint64_t tick, hash, bytes;
} Backup;

static void print_warning(void *context, const char *text) {
    const Backup *backup = context;
    print_line(stderr, STYLE_YELLOW, "%s: warning: %s", backup->source_path, text);
}

static Replay recovery_of(Backup *backup, Database *database, uint64_t tick) {
    return (Replay){.database = database, .from_tick = tick, .to_tick = tick, .context = backup, .warn = print_warning};
}

static bool recover_source(Backup *backup, Replay *replay, Error *error) {
    const bool passed = replay_run(replay, error);
    backup->tick = replay->simulation.world->tick;
    if (!passed && !replay->is_cut) return false;
    if (!passed && backup->tick != backup->to_tick) {
        const Error cause = *error;
        return failure(error, cause.code, "%s; --to %" PRIu64 " copies it that far", cause.message, backup->tick);
    }
    const bool was_abandoned = passed && replay->simulation.timeline != replay->to_timeline;
    if (backup->to_tick != UINT64_MAX && (backup->tick != backup->to_tick || was_abandoned))
        return failure(error, ERROR_BAD_REQUEST, "tick %" PRIu64 " is not kept: the nearest is %" PRIu64,
                       backup->to_tick, backup->tick);
    if (replay->commands_skipped != backup->skipped.count)
        return failure(error, ERROR_BAD_REQUEST, "--without names a command that is not kept, or names one twice");
    if (replay->commands_now_refused)
        print_line(stderr, STYLE_YELLOW,
                   "%s: warning: commands that were accepted and can no longer be applied: %" PRIu64,
                   backup->source_path, replay->commands_now_refused);
    backup->hash = world_hash(replay->simulation.world);
    return true;
}

static bool write_copy(Backup *backup, const Replay *replay, const char *path, Error *error) {
    Rewrite rewrite = {.simulation = &replay->simulation,
                       .origin = {.digest = replay->origin.digest, .identity = origin_new_identity()}};
    // The stored history does not lead to a world that lacks one of its commands.
    if (!backup->skipped.count) {
        rewrite.source = replay->database;
        rewrite.journal_id = replay->journal_id;
        rewrite.journal_bytes = replay->journal_bytes;
        rewrite.outcomes = &replay->outcomes;
        if (replay_is_at_its_start(replay)) rewrite.current_checkpoint = replay->checkpoints.items[replay->start].id;
    }
    if (!rewrite_database(&rewrite, path, error)) return false;
    if (rewrite.left_damage_behind)
        print_line(stderr, STYLE_YELLOW,
                   "%s: warning: damage was left behind; the copy's history begins at tick %" PRIu64,
                   backup->source_path, rewrite.oldest_tick);
    return true;
}

static bool verify_copy(Backup *backup, const char *path, Error *error) {
    Replay replay = recovery_of(backup, database_open(path, DATABASE_READ, error), UINT64_MAX);
    bool sound = replay.database && replay_begin(&replay, error) && replay_run(&replay, error);
    if (sound && (replay.found_damage || world_hash(replay.simulation.world) != backup->hash))
        sound = failure(error, ERROR_STORAGE, "the copy does not read back as it was written");
    database_close(replay.database);
    replay_free(&replay);
    return sound;
}

// Leaves the database in `replay`, for the caller to close. `error` keeps the reason why the source itself would not
// do.
static bool begin_source(Backup *backup, Replay *replay, const char *work_path, Error *error) {
    *replay = recovery_of(backup, database_open(backup->source_path, DATABASE_READ, error), backup->to_tick);
    replay->skipped = backup->skipped;
    if (replay->database && replay_begin(replay, error)) return true;
    if (replay->database && !replay->found_damage) return false;
    backup->source_is_foreign = !replay->database;
    database_close(replay->database);
    replay_free(replay);

    *replay = recovery_of(backup, scavenge_database(backup->source_path, work_path), backup->to_tick);
    replay->skipped = backup->skipped;
    // A wrong hash would mean that the search has picked up a stale part.
    if (!replay->database || !replay_begin(replay, NULL) || replay->diverged) return false;
    backup->source_is_foreign = false;
    print_warning(backup, "it is damaged, and was searched page by page");
    return true;
}

static bool copy_into(Backup *backup, Folder *folder, Error *error) {
    if (path_exists(folder->world_path))
        return failure(error, ERROR_BAD_REQUEST, "it already holds a world, which a backup never replaces");
    Text work_path = {0};
    text_printf(&work_path, "%s.source", folder->world_path);
    Replay replay;
    const bool recovered =
        begin_source(backup, &replay, work_path.items, error) && recover_source(backup, &replay, error);
    if (!recovered) backup->at_fault = backup->source_path;
    const bool written = recovered && write_copy(backup, &replay, folder->draft_path, error);
    database_close(replay.database);
    replay_free(&replay);
    folder_remove_database(work_path.items);
    list_free(&work_path);

    const bool copied =
        written && verify_copy(backup, folder->draft_path, error) && folder_install_draft(folder, error);
    folder_remove_draft(folder);
    backup->bytes = folder_database_bytes(folder);
    return copied;
}

static ExitStatus back_up(Backup *backup, Error *error) {
    if (!database_is_readable(backup->source_path, error)) {
        backup->at_fault = backup->source_path;
        return STATUS_BAD_INPUT;
    }
    Folder folder = {.lock = -1};
    bool copied = folder_make(backup->destination, error) && folder_lock(&folder, backup->destination, error);
    if (copied) {
        backup->at_fault = backup->destination;
        copied = copy_into(backup, &folder, error);
    }
    folder_unlock(&folder);
    if (copied) return STATUS_OK;
    return backup->source_is_foreign || error->code == ERROR_BAD_REQUEST ? STATUS_BAD_INPUT : STATUS_FAILED;
}

static CommandId read_command_id(const char *text) {
    char *end = NULL;
    CommandId id = {.row = strtoll(text, &end, 10)};
    if (*end == '.') id.number = strtoll(end + 1, &end, 10);
    if (*end || id.row < 1 || id.number < 1)
        usage_error(&usage, "--without takes a command's number from the server's log, such as 17.1, not \"%s\"", text);
    return id;
}

int backup_main(int argc, char **argv) {
    Arguments arguments = arguments_parse(&usage, argc, argv);
    if (arguments.operands.count != 2 || !*arguments.operands.items[1])
        usage_error(&usage, "name a state folder, and a folder for the copy");
    Backup backup = {.to_tick = option_whole(&arguments, TO, UINT64_MAX, 0, MAX_TICK),
                     .destination = arguments.operands.items[1]};
    for (uint32_t i = 0; i < arguments.given.count; i++)
        if (arguments.given.items[i].option == WITHOUT)
            list_push(&backup.skipped, read_command_id(arguments.given.items[i].value));
    backup.source_path = database_path(arguments.operands.items[0]);
    signal(SIGXFSZ, SIG_IGN);
    Error error;
    const ExitStatus status = back_up(&backup, &error);
    if (status != STATUS_OK) print_error(backup.at_fault, &error);
    if (arguments.values[JSON] && status != STATUS_OK)
        print_json(json_pack("{sbso}", "ok", false, "error", json_of_error(backup.at_fault, &error)));
    else if (arguments.values[JSON])
        print_json(json_pack("{sb so sI so sI}", "ok", true, "folder", json_of_text(backup.destination), "tick",
                             (json_int_t)backup.tick, "hash", json_of_hash(backup.hash), "bytes",
                             (json_int_t)backup.bytes));
    else if (status == STATUS_OK)
        print_line(stdout, STYLE_PLAIN, "copied tick %" PRIu64 " to %s (%" PRIu64 " bytes, hash %016" PRIx64 ")",
                   backup.tick, backup.destination, backup.bytes, backup.hash);
    list_free(&backup.skipped);
    free(backup.source_path);
    arguments_free(&arguments);
    return (int)status;
}
