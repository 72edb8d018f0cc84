#include "server/storage/folder.h"

#include "common/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// The database, and what SQLite keeps beside it. Left behind, a log would be applied to the next file of that name.
static const char *const suffixes[] = {[FILE_WORLD] = "", [FILE_LOG] = "-wal", [FILE_LOG_INDEX] = "-shm", "-journal"};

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

static void remove_file(const char *path, const char *suffix) {
    char *whole_path = joined(path, suffix);
    unlink(whole_path);
    free(whole_path);
}

void folder_remove_database(const char *path) {
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) remove_file(path, suffixes[i]);
}

void folder_remove_draft(const Folder *folder) { folder_remove_database(folder->draft_path); }

// Returns the descriptor that holds the lock, or -1.
static int lock_directory(const char *directory, int kind, Error *error) {
    const int lock = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, kind | LOCK_NB) == 0) return lock;
    if (errno == EWOULDBLOCK)
        error_set(error, ERROR_STORAGE, NULL, "%s is in use: another atmosd is already running on this world",
                  directory);
    else
        error_set(error, ERROR_STORAGE, NULL, "cannot open %s: %s", directory, strerror(errno));
    if (lock >= 0) close(lock);
    return -1;
}

bool folder_lock(Folder *folder, const char *directory, Error *error) {
    *folder = (Folder){.lock = lock_directory(directory, LOCK_EX, error)};
    if (folder->lock < 0) return false;
    folder->directory = copy_string(directory);
    folder->world_path = database_path(directory);
    folder->draft_path = joined(folder->world_path, ".draft");
    folder_remove_draft(folder);
    return true;
}

void folder_unlock(Folder *folder) {
    if (folder->lock >= 0) close(folder->lock);
    free(folder->directory);
    free(folder->world_path);
    free(folder->draft_path);
}

bool folder_lock_for_reading(const char *path, int *lock) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    if (strcmp(name, "world.db") != 0) return true; // no server writes to a file of another name
    Text directory = {0};
    text_printf(&directory, "%.*s.", (int)(name - path), path);
    *lock = lock_directory(directory.items, LOCK_SH, NULL);
    list_free(&directory);
    return *lock >= 0;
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
    bool moved = true;
    for (size_t i = 0; moved && i < COUNT_OF(suffixes); i++)
        moved = move_if_there(folder->world_path, *new_path, suffixes[i], error);
    return moved;
}

static bool link_file(const char *from, const char *to, const char *suffix) {
    char *old_path = joined(from, suffix), *new_path = joined(to, suffix);
    const bool linked = link(old_path, new_path) == 0;
    free(old_path);
    free(new_path);
    return linked;
}

char *folder_keep_aside(const Folder *folder) {
    char *new_path = unused_name(folder);
    if (!link_file(folder->world_path, new_path, suffixes[FILE_WORLD])) {
        free(new_path);
        return NULL;
    }
    link_file(folder->world_path, new_path, suffixes[FILE_LOG]);
    return new_path;
}

static FileIdentity identity_of(const struct stat *file) {
    return (FileIdentity){file->st_dev, file->st_ino, file->st_size};
}

static FileIdentity identity_at(const char *path, const char *suffix) {
    char whole_path[PATH_MAX]; // on the stack, since this runs around every write
    snprintf(whole_path, sizeof whole_path, "%s%s", path, suffix);
    struct stat file;
    return stat(whole_path, &file) == 0 ? identity_of(&file) : (FileIdentity){0};
}

static bool is_same_file(FileIdentity a, FileIdentity b) { return a.device == b.device && a.inode == b.inode; }

bool path_flush(const char *path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    const bool flushed = fsync(file) == 0;
    close(file);
    return flushed;
}

bool folder_install_draft(Folder *folder, Error *error) {
    bool installed = path_flush(folder->draft_path);
    if (installed) {
        for (size_t i = FILE_LOG; i < COUNT_OF(suffixes); i++) remove_file(folder->world_path, suffixes[i]);
        installed = rename(folder->draft_path, folder->world_path) == 0;
    }
    if (installed) folder->files[FILE_WORLD] = identity_at(folder->world_path, "");
    return (installed && fsync(folder->lock) == 0) ||
           failure(error, ERROR_STORAGE, "cannot write %s: %s", folder->world_path, strerror(errno));
}

void folder_note_files(Folder *folder) {
    for (size_t i = 0; i < WORLD_FILE_COUNT; i++) folder->files[i] = identity_at(folder->world_path, suffixes[i]);
}

bool folder_files_are_whole(const Folder *folder) {
    for (size_t i = 0; i < WORLD_FILE_COUNT; i++) {
        const FileIdentity found = identity_at(folder->world_path, suffixes[i]);
        if (!is_same_file(found, folder->files[i]) || found.bytes < folder->files[i].bytes) return false;
    }
    return true;
}

bool folder_files_are_in_place(Folder *folder) {
    for (size_t i = 0; i < WORLD_FILE_COUNT; i++) {
        const FileIdentity found = identity_at(folder->world_path, suffixes[i]);
        if (!is_same_file(found, folder->files[i])) return false;
        folder->files[i] = found;
    }
    return true;
}

uint64_t folder_database_bytes(const Folder *folder) {
    return (uint64_t)(folder->files[FILE_WORLD].bytes + folder->files[FILE_LOG].bytes);
}

static bool lock_again_if_replaced(Folder *folder, Error *error) {
    struct stat locked;
    if (fstat(folder->lock, &locked) == 0 && is_same_file(identity_of(&locked), identity_at(folder->directory, "")))
        return true;
    if (!folder_make(folder->directory, error)) return false;
    const int lock = lock_directory(folder->directory, LOCK_EX, error);
    if (lock < 0) return false;
    close(folder->lock);
    folder->lock = lock;
    return true;
}

static bool holds_own(const Folder *folder, size_t file) {
    return is_same_file(identity_at(folder->world_path, suffixes[file]), folder->files[file]);
}

bool folder_reclaim(Folder *folder, Error *error) {
    if (path_exists(folder->world_path) && !holds_own(folder, FILE_WORLD)) {
        // SQLite would apply this server's log to the other world.
        for (size_t i = FILE_LOG; i < WORLD_FILE_COUNT; i++)
            if (holds_own(folder, i)) remove_file(folder->world_path, suffixes[i]);
        return failure(error, ERROR_STORAGE, "another file has taken its place");
    }
    if (!lock_again_if_replaced(folder, error)) return false;
    folder_remove_draft(folder);
    return true;
}
