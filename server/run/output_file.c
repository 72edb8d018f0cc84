#include "server/run/output_file.h"

#include "server/import/import.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool already_exists(Error *error) {
    return failure(error, ERROR_BAD_REQUEST, "it already exists; --force replaces it");
}

bool output_file_check(const char *output, const char *source_path, bool may_replace, Error *error) {
    struct stat existing, source;
    const bool is_the_source = stat(output, &existing) == 0 && stat(source_path, &source) == 0 &&
                               existing.st_dev == source.st_dev && existing.st_ino == source.st_ino;
    if (is_the_source || path_is_save(output))
        return failure(error, ERROR_BAD_REQUEST,
                       "it is a folder or is named like a save; give a file such as base.yaml");
    if (lstat(output, &existing) != 0) return true;
    if (!may_replace) return already_exists(error);
    return S_ISREG(existing.st_mode) ||
           failure(error, ERROR_BAD_REQUEST, "it is not a plain file, so it cannot be replaced");
}

// Written aside and then renamed, so that a failure leaves an old file whole.
bool output_file_write(const char *path, const Text *text, bool may_replace, Error *error) {
    Text aside = {0};
    text_printf(&aside, "%s.%d.tmp", path, (int)getpid());
    const char *written = may_replace ? aside.items : path;
    FILE *file = fopen(written, "wxe");
    bool ok = file && fwrite(text->items, 1, text->count, file) == text->count;
    if (file) ok = fclose(file) == 0 && ok && (!may_replace || rename(written, path) == 0);
    if (!ok && errno == EEXIST)
        already_exists(error);
    else if (!ok)
        error_set(error, ERROR_IO, NULL, "cannot write it: %s", strerror(errno));
    if (!ok && file) unlink(written);
    list_free(&aside);
    return ok;
}
