#include "common/cli/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STEP_BYTES = 4096 };

static bool read_to_end(int file, size_t limit, Text *contents, Error *error) {
    struct stat status;
    const size_t size = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    while (size <= limit && contents->count <= limit) {
        list_reserve(contents, (contents->count > size ? contents->count : size) + STEP_BYTES);
        const ssize_t got = read(file, contents->items + contents->count, contents->capacity - contents->count - 1);
        if (got < 0 && errno == EINTR) continue;
        if (got < 0) return failure(error, ERROR_IO, "cannot read it: %s", strerror(errno));
        contents->count += (uint32_t)got;
        contents->items[contents->count] = '\0';
        if (got == 0) return true;
    }
    return failure(error, ERROR_LIMIT, "it is larger than the limit of %zu bytes", limit);
}

bool read_file(const char *path, size_t limit, Text *contents, Error *error) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return failure(error, ERROR_IO, "cannot open it: %s", strerror(errno));
    const bool whole = read_to_end(file, limit, contents, error);
    close(file);
    if (!whole) list_free(contents);
    return whole;
}
