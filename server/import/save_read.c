// Finds world.xml in what the user brought, and streams it. Everything is opened for reading only.
#include "common/cli/terminal.h"
#include "server/import/save.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>
#include <zlib.h>

#define WORLD_XML "world.xml"
#define SAVE_FILES "*.save"

typedef struct {
    zip_file_t *entry; // or else `file`
    gzFile file;
    uint64_t size; // of the entry or the file; 0 when unknown
    uint64_t bytes_read;
    Progress progress;
} Source;

static bool is_named(const char *name, const char *pattern) {
    return !fnmatch(pattern, name, FNM_CASEFOLD | FNM_PERIOD);
}

static bool too_large(Error *error) {
    return failure(error, ERROR_LIMIT, "the save is too large: world.xml is past the limit of %d GiB",
                   MAX_SAVE_BYTES >> 30);
}

static bool read_entry(void *user, char *bytes, size_t size, size_t *length, Error *error) {
    Source *source = user;
    const zip_int64_t got = zip_fread(source->entry, bytes, size);
    if (got < 0)
        return failure(error, ERROR_BAD_REQUEST, "the ZIP file is damaged: %s", zip_file_strerror(source->entry));
    *length = (size_t)got;
    source->bytes_read += *length;
    if (source->bytes_read > source->size)
        return failure(error, ERROR_LIMIT, "the ZIP file is damaged: world.xml inflates past the size that it claims");
    progress_show(&source->progress, (double)source->bytes_read, (double)source->size, "reading the save");
    return true;
}

static bool read_plain(void *user, char *bytes, size_t size, size_t *length, Error *error) {
    Source *source = user;
    const int got = gzread(source->file, bytes, (unsigned)size);
    if (got < 0) {
        int code;
        gzerror(source->file, &code);
        if (code == Z_ERRNO) return failure(error, ERROR_IO, "cannot read it: %s", strerror(errno));
        return failure(error, ERROR_BAD_REQUEST, "the gzip file is damaged");
    }
    *length = (size_t)got;
    source->bytes_read += *length;
    progress_show(&source->progress, (double)gzoffset(source->file), (double)source->size, "reading the save");
    return source->bytes_read <= MAX_SAVE_BYTES || too_large(error);
}

// A zipped save folder has it further down, and may hold backups below that. Some tools on Windows write backslashes.
static bool find_in_archive(zip_t *archive, zip_stat_t *found, Error *error) {
    unsigned least_depth = UINT_MAX, count = 0;
    bool has_save_file = false;
    zip_stat_t entry;
    for (zip_uint64_t index = 0; zip_stat_index(archive, index, 0, &entry) == 0; index++) {
        const char *name = entry.name;
        unsigned depth = 0;
        for (const char *slash; (slash = strpbrk(name, "/\\")); name = slash + 1) depth++;
        has_save_file |= is_named(name, SAVE_FILES);
        if (!is_named(name, WORLD_XML) || depth > least_depth) continue;
        count = depth < least_depth ? 1 : count + 1;
        least_depth = depth;
        *found = entry;
    }
    if (count > 1)
        return failure(error, ERROR_BAD_REQUEST, "the ZIP file holds %u saves; unzip it and name one", count);
    return count || failure(error, ERROR_BAD_REQUEST, "not a Stationeers save: the ZIP file has no world.xml%s",
                            has_save_file ? "; unzip it and name the .save file that it holds" : "");
}

static bool read_archive(zip_t *archive, Save *save, Error *error) {
    zip_stat_t listed = {0};
    if (!find_in_archive(archive, &listed, error)) return false;
    if (listed.size > MAX_SAVE_BYTES) return too_large(error);

    Source source = {.size = listed.size, .progress = progress_start()};
    source.entry = zip_fopen_index(archive, listed.index, 0);
    if (!source.entry)
        return failure(error, ERROR_BAD_REQUEST, "cannot open world.xml in the ZIP file: %s", zip_strerror(archive));
    const bool ok = save_parse(read_entry, &source, save, error);
    zip_fclose(source.entry);
    return ok;
}

// This and read_xml close the descriptor.
static bool read_zip(int descriptor, Save *save, Error *error) {
    int code;
    zip_t *archive = zip_fdopen(descriptor, 0, &code);
    if (!archive) {
        close(descriptor);
        zip_error_t cause;
        zip_error_init_with_code(&cause, code);
        error_set(error, ERROR_BAD_REQUEST, NULL, "the ZIP file is truncated or damaged: %s",
                  code == ZIP_ER_NOZIP ? "its list of entries is missing" : zip_error_strerror(&cause));
        zip_error_fini(&cause);
        return false;
    }
    const bool ok = read_archive(archive, save, error);
    zip_discard(archive);
    return ok;
}

static bool read_xml(int descriptor, uint64_t size, Save *save, Error *error) {
    Source source = {.file = gzdopen(descriptor, "rb"), .size = size, .progress = progress_start()};
    if (!source.file) {
        close(descriptor);
        return failure(error, ERROR_IO, "cannot read it: %s", strerror(errno));
    }
    const bool ok = size > MAX_SAVE_BYTES ? too_large(error) : save_parse(read_plain, &source, save, error);
    gzclose(source.file);
    return ok;
}

static int is_world_xml(const struct dirent *entry) { return is_named(entry->d_name, WORLD_XML); }
static int is_save_file(const struct dirent *entry) { return is_named(entry->d_name, SAVE_FILES); }

// Returns how many entries match, and appends the path of the first.
static int find_in_folder(const char *folder, int (*matches)(const struct dirent *), Text *path) {
    struct dirent **entries;
    const int count = scandir(folder, &entries, matches, alphasort);
    if (count < 0) return 0;
    if (count) text_printf(path, "%s/%s", folder, entries[0]->d_name);
    for (int i = 0; i < count; i++) free(entries[i]);
    free(entries);
    return count;
}

static bool read_save_file(const char *path, Save *save, Error *error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return failure(error, ERROR_IO, "cannot open it: %s", strerror(errno));
    char magic[2];
    if (pread(descriptor, magic, sizeof magic, 0) == sizeof magic && !memcmp(magic, "PK", sizeof magic))
        return read_zip(descriptor, save, error);
    struct stat status;
    return read_xml(descriptor, fstat(descriptor, &status) == 0 ? (uint64_t)status.st_size : 0, save, error);
}

// An older save is a folder with world.xml in it. A current one is a folder with one .save file, and autosaves below.
static bool read_save_folder(const char *folder, Save *save, Error *error) {
    if (access(folder, R_OK | X_OK) != 0) return failure(error, ERROR_IO, "cannot open it: %s", strerror(errno));
    Text path = {0};
    const int count = find_in_folder(folder, is_world_xml, &path) ? 1 : find_in_folder(folder, is_save_file, &path);
    const bool ok = count == 1 && read_save_file(path.items, save, error);
    if (count > 1)
        error_set(error, ERROR_BAD_REQUEST, NULL, "the folder holds %d saves; name one, such as %s", count, path.items);
    if (!count)
        error_set(error, ERROR_BAD_REQUEST, NULL,
                  "not a Stationeers save: the folder has no world.xml and no .save file");
    list_free(&path);
    return ok;
}

bool save_read(const char *path, Save *save, Error *error) {
    struct stat status;
    const bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    const bool ok = is_folder ? read_save_folder(path, save, error) : read_save_file(path, save, error);
    progress_clear();
    return ok;
}
