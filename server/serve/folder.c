#include "server/serve/folder.h"

#include "server/storage/folder.h"
#include "server/storage/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#define PAUSED_FILE "paused"

enum { TOKEN_RANDOM_BYTES = 32 };

bool folder_default(const char *name, bool any_free, Text *folder, Error *error) {
    if (!state_root(folder, error)) return false;
    text_printf(folder, "/%s", name);
    const uint32_t stem = folder->count;
    char address[ADDRESS_BYTES];
    for (unsigned number = 2;
         any_free && (state_folder_address(folder->items, address, NULL) || store_is_kept(folder->items)); number++) {
        folder->count = stem;
        text_printf(folder, "-%u", number);
    }
    return true;
}

// The file appears whole, and already locked. Returns its descriptor, or -1.
static int place_line(const char *folder, const char *name, const char *line, bool durable, Error *error) {
    Text path = {0}, draft = {0};
    text_printf(&path, "%s/%s", folder, name);
    text_printf(&draft, "%s.new", path.items);
    unlink(draft.items);
    int file = open(draft.items, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0 || flock(file, LOCK_EX) != 0 || dprintf(file, "%s\n", line) < 0 || (durable && fsync(file) != 0) ||
        rename(draft.items, path.items) != 0) {
        error_set(error, ERROR_IO, NULL, "cannot write %s: %s", path.items, strerror(errno));
        if (file >= 0) close(file);
        unlink(draft.items);
        file = -1;
    }
    list_free(&path);
    list_free(&draft);
    return file;
}

bool folder_write_file(const char *folder, const char *name, const char *text, Error *error) {
    const int file = place_line(folder, name, text, true, error);
    if (file < 0) return failure(error, ERROR_STORAGE, "%s", error->message);
    close(file);
    return path_flush(folder) ||
           failure(error, ERROR_IO, "the outcome is unknown: %s was replaced, but the disk failed: %s", name,
                   strerror(errno));
}

static bool write_token(const char *folder, const char *token, Error *error) {
    const int file = place_line(folder, STATE_TOKEN_FILE, token, true, error);
    if (file >= 0) close(file);
    return file >= 0;
}

bool token_make(char token[TOKEN_BYTES], Error *error) {
    uint8_t random[TOKEN_RANDOM_BYTES];
    const int status = uv_random(NULL, NULL, random, sizeof random, 0, NULL);
    if (status) return failure(error, ERROR_IO, "cannot make a token: %s", uv_strerror(status));
    for (size_t i = 0; i < sizeof random; i++) snprintf(token + 2 * i, 3, "%02x", random[i]);
    return true;
}

bool folder_is_marked_paused(const char *folder) {
    Text path = {0};
    text_printf(&path, "%s/" PAUSED_FILE, folder);
    const bool is_marked = access(path.items, F_OK) == 0;
    list_free(&path);
    return is_marked;
}

// The file is empty and is not flushed, so this works on a full disk and does not wait for a slow one.
bool folder_mark_paused(const char *folder, bool is_paused, Error *error) {
    Text path = {0};
    text_printf(&path, "%s/" PAUSED_FILE, folder);
    const int file = is_paused ? open(path.items, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
    const bool is_done = is_paused ? file >= 0 : unlink(path.items) == 0 || errno == ENOENT;
    if (!is_done) error_set(error, ERROR_IO, NULL, "cannot change %s: %s", path.items, strerror(errno));
    if (file >= 0) close(file);
    list_free(&path);
    return is_done;
}

bool folder_admin_token(const char *folder, char token[TOKEN_BYTES], bool *was_exposed, Error *error) {
    if (!state_folder_token(folder, token, error))
        return error->code == ERROR_NOT_FOUND && token_make(token, error) && write_token(folder, token, error);
    Text path = {0};
    text_printf(&path, "%s/" STATE_TOKEN_FILE, folder);
    struct stat found;
    *was_exposed = stat(path.items, &found) == 0 && found.st_mode & S_IRWXO && chmod(path.items, 0600) == 0;
    list_free(&path);
    return true;
}

static bool write_address(const char *folder, Announcement *announcement, Error *error) {
    announcement->lock = place_line(folder, STATE_ADDRESS_FILE, announcement->address, false, error);
    return announcement->lock >= 0;
}

bool folder_announce(const char *folder, const char *address, Announcement *announcement, Error *error) {
    snprintf(announcement->address, sizeof announcement->address, "%s", address);
    return write_address(folder, announcement, error);
}

static bool names_open_file(const char *path, int file) {
    struct stat named, opened;
    return stat(path, &named) == 0 && fstat(file, &opened) == 0 && named.st_dev == opened.st_dev &&
           named.st_ino == opened.st_ino;
}

void folder_withdraw(const char *folder, Announcement *announcement) {
    if (announcement->lock < 0) return;
    Text path = {0};
    text_printf(&path, "%s/" STATE_ADDRESS_FILE, folder);
    if (names_open_file(path.items, announcement->lock)) unlink(path.items);
    list_free(&path);
    close(announcement->lock);
    announcement->lock = -1;
}

bool folder_restore(const char *folder, Announcement *announcement, const char *token, Error *error) {
    if (!write_token(folder, token, error)) return false;
    // The new file replaces the old in one step, so clients never find none.
    const int old_lock = announcement->lock;
    const bool written = write_address(folder, announcement, error);
    if (old_lock >= 0) close(old_lock);
    return written;
}
