// atmosd backup: copies a stored world as it is at one moment, and proves that the copy can be recovered.
#include "common/cli/json.h"
#include "common/cli/options.h"
#include "common/cli/terminal.h"
#include "common/state/hash.h"
#include "server/storage/folder.h"
#include "server/storage/replay.h"
#include "server/storage/subcommands.h"

#include <inttypes.h>
#include <signal.h>
#include <time.h>

enum { TO, JSON };

static const Option options[] = {
    [TO] = {"to", "TICK", "end the copy at this tick, to go back in time or to leave damage behind", 0},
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
    uint64_t to_tick, tick, hash, bytes;
} Backup;

static void print_warning(void *backup, const char *text) {
    print_line(stderr, STYLE_YELLOW, "%s: warning: %s", ((Backup *)backup)->source_path, text);
}

static bool end_copy_here(const Backup *backup, const Replay *replay, Error *error) {
    if (backup->tick != backup->to_tick)
        return failure(error, ERROR_BAD_REQUEST, "tick %" PRIu64 " is not kept: the nearest is %" PRIu64,
                       backup->to_tick, backup->tick);
    const JournalRow mark = {.id = replay->journal_id + 1,
                             .unix_time = time(NULL),
                             .tick = backup->tick,
                             .hash = backup->hash,
                             .rules = RULES_VERSION,
                             .has_hash = true};
    return database_cut(replay->database, replay->journal_id, backup->tick, error) &&
           journal_append(replay->database, &mark, error);
}

static bool finish_copy(Backup *backup, Database *copy, Error *error) {
    const bool ends_early = backup->to_tick != UINT64_MAX;
    Replay replay = {.database = copy,
                     .from_tick = backup->to_tick,
                     .to_tick = backup->to_tick,
                     .context = backup,
                     .warn = print_warning};
    Origin origin = {0};
    bool sound = replay_begin(&replay, error) &&
                 (replay_run(&replay, error) || (replay.is_cut && replay.simulation.world->tick == backup->to_tick));
    if (sound) {
        backup->tick = replay.simulation.world->tick;
        backup->hash = world_hash(replay.simulation.world);
        sound = (!ends_early || end_copy_here(backup, &replay, error)) && origin_read(copy, &origin, error) &&
                origin_write(copy, &(Origin){.digest = origin.digest}, error);
    }
    replay_free(&replay);
    return sound;
}

static bool copy_into(Backup *backup, Database *source, const Folder *folder, Error *error) {
    if (path_exists(folder->world_path))
        return failure(error, ERROR_BAD_REQUEST, "it already holds a world, which a backup never replaces");
    if (!database_copy(source, folder->draft_path, error)) return false;
    Database *copy = database_open(folder->draft_path, DATABASE_WRITE, error);
    backup->at_fault = backup->source_path;
    const bool finished = copy && finish_copy(backup, copy, error) && database_drop_log(copy, error);
    if (finished) backup->bytes = database_bytes(copy);
    database_close(copy);
    if (!finished) return false;
    backup->at_fault = NULL;
    return folder_install_draft(folder, error);
}

static ExitStatus back_up(Backup *backup, Error *error) {
    backup->at_fault = backup->source_path;
    Database *source = database_open(backup->source_path, DATABASE_READ, error);
    if (!source) return STATUS_BAD_INPUT;
    Folder folder = {.lock = -1};
    backup->at_fault = NULL;
    bool copied = folder_make(backup->destination, error) && folder_lock(&folder, backup->destination, error);
    if (copied) {
        backup->at_fault = backup->destination;
        copied = copy_into(backup, source, &folder, error);
    }
    folder_unlock(&folder);
    database_close(source);
    return copied ? STATUS_OK : error->code == ERROR_BAD_REQUEST ? STATUS_BAD_INPUT : STATUS_FAILED;
}

int backup_main(int argc, char **argv) {
    Arguments arguments = arguments_parse(&usage, argc, argv);
    if (arguments.operands.count != 2 || !*arguments.operands.items[1])
        usage_error(&usage, "name a state folder, and a folder for the copy");
    Backup backup = {.to_tick = option_whole(&arguments, TO, UINT64_MAX, 0, MAX_TICK),
                     .destination = arguments.operands.items[1]};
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
    free(backup.source_path);
    arguments_free(&arguments);
    return (int)status;
}
