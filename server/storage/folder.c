#include "server/storage/folder.h"

#include "common/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// What SQLite keeps beside a database. Left behind, a log would be applied to the next file of that name.
static const char *const companions[] = {"-wal", "-shm", "-journal"};

static char *joined(const char *path, const char *suffix) {
    Text text = {0};
    text_printf(&text, "%s%s", path, suffix);
    return text.items;
}

char *database_path(const char *path) {
    struct stat file;
    if (stat(path, &file) == 0 && S_ISREG(file.st_mode)) return copy_string(path);
    return joined(path, *path && path[strlen(path) - 1] == '/' ? "world.db" : "/world.db");
}

bool path_exists(const char *path) { return access(path, F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR); }

bool folder_make(const char *directory, Error *error) {
    char *path = copy_string(directory);
    int cause = 0;
    for (char *end = path + 1; !cause && end[-1]; end++) {
        const char separator = *end;
        if (separator && separator != '/') continue;
        *end = '\0';
        if (mkdir(path, 0700) != 0 && errno != EEXIST && access(path, F_OK) != 0) cause = errno;
        *end = separator;
    }
    free(path);
    struct stat found;
    if (!cause && stat(directory, &found) == 0 && !S_ISDIR(found.st_mode)) cause = ENOTDIR;
    if (!cause && access(directory, W_OK) != 0) cause = errno;
    return !cause || failure(error, ERROR_IO, "cannot use the state folder %s: %s; name another with --state",
                             directory, strerror(cause));
}

static void remove_companions(const char *path) {
    for (size_t i = 0; i < COUNT_OF(companions); i++) {
        char *companion = joined(path, companions[i]);
        unlink(companion);
        free(companion);
    }
}

static void remove_draft(const Folder *folder) {
    unlink(folder->draft_path);
    remove_companions(folder->draft_path);
}

bool folder_lock(Folder *folder, const char *directory, Error *error) {
    *folder = (Folder){.lock = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    if (folder->lock < 0 || flock(folder->lock, LOCK_EX | LOCK_NB) != 0) {
        if (errno == EWOULDBLOCK)
            return failure(error, ERROR_STORAGE, "%s is in use: another atmosd is already running on this world",
                           directory);
        return failure(error, ERROR_STORAGE, "cannot open %s: %s", directory, strerror(errno));
    }
    folder->world_path = database_path(directory);
    folder->draft_path = joined(folder->world_path, ".draft");
    remove_draft(folder);
    return true;
}

void folder_unlock(Folder *folder) {
    if (folder->draft_path) remove_draft(folder);
    if (folder->lock >= 0) close(folder->lock);
    free(folder->world_path);
    free(folder->draft_path);
}

static char *unused_name(const Folder *folder) {
    const time_t now = time(NULL);
    struct tm utc;
    char stamp[32];
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", gmtime_r(&now, &utc));
    Text name = {0};
    for (int attempt = 1; attempt == 1 || access(name.items, F_OK) == 0; attempt++) {
        name.count = 0;
        text_printf(&name, "%.*s-%s", (int)(strlen(folder->world_path) - strlen(".db")), folder->world_path, stamp);
        if (attempt > 1) text_printf(&name, "-%d", attempt);
        text_printf(&name, ".db");
    }
    return name.items;
}

static bool move_if_there(const char *from, const char *to, const char *suffix, Error *error) {
    char *old_path = joined(from, suffix), *new_path = joined(to, suffix);
    const bool moved = rename(old_path, new_path) == 0 || errno == ENOENT ||
                       failure(error, ERROR_STORAGE, "cannot move %s aside: %s", old_path, strerror(errno));
    free(old_path);
    free(new_path);
    return moved;
}

bool folder_move_aside(const Folder *folder, char **new_path, Error *error) {
    *new_path = unused_name(folder);
    bool moved = move_if_there(folder->world_path, *new_path, "", error);
    for (size_t i = 0; moved && i < COUNT_OF(companions); i++)
        moved = move_if_there(folder->world_path, *new_path, companions[i], error);
    return moved;
}

bool folder_install_draft(const Folder *folder, Error *error) {
    remove_companions(folder->world_path);
    const int draft = open(folder->draft_path, O_RDONLY | O_CLOEXEC);
    const bool installed = (draft >= 0 && fsync(draft) == 0 && rename(folder->draft_path, folder->world_path) == 0 &&
                            fsync(folder->lock) == 0) ||
                           failure(error, ERROR_STORAGE, "cannot write %s: %s", folder->world_path, strerror(errno));
    if (draft >= 0) close(draft);
    return installed;
}
