// Preloaded into the real programs, to make the disk or the clock misbehave. A test switches each fault on by making a
// file of that name in the folder $ATMOS_FAULTS:
//
//   fail-one-flush   the next fsync fails, and the file goes
//   fail-flushes     every fsync fails
//   full             writes fail with ENOSPC in the folder that the file names
//   clock            time() gives the number in the file
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

typedef struct {
    char text[PATH_MAX];
} Path;

static Path switch_of(const char *fault) {
    Path path;
    const char *folder = getenv("ATMOS_FAULTS");
    snprintf(path.text, sizeof path.text, "%s/%s", folder ? folder : "/nonexistent", fault);
    return path;
}

static bool read_switch(const char *fault, Path *contents) {
    *contents = (Path){0};
    const int file = open(switch_of(fault).text, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    const bool was_read = read(file, contents->text, sizeof contents->text - 1) >= 0;
    close(file);
    return was_read;
}

static int flush(long call, int file) {
    if (unlink(switch_of("fail-one-flush").text) != 0 && access(switch_of("fail-flushes").text, F_OK) != 0)
        return (int)syscall(call, file);
    errno = EIO;
    return -1;
}

static bool is_on_full_disk(int file) {
    Path folder, link, target = {0};
    if (!read_switch("full", &folder)) return false;
    snprintf(link.text, sizeof link.text, "/proc/self/fd/%d", file);
    return readlink(link.text, target.text, sizeof target.text - 1) > 0 &&
           strncmp(target.text, folder.text, strlen(folder.text)) == 0;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved ones
EXPORTED int fsync(int file) { return flush(SYS_fsync, file); }
EXPORTED int fdatasync(int file) { return flush(SYS_fdatasync, file); }

EXPORTED ssize_t pwrite64(int file, const void *bytes, size_t size, off64_t offset) {
    if (!is_on_full_disk(file)) return syscall(SYS_pwrite64, file, bytes, size, offset);
    errno = ENOSPC;
    return -1;
}

EXPORTED time_t time(time_t *result) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    Path set;
    if (read_switch("clock", &set)) now.tv_sec = strtol(set.text, NULL, 10);
    if (result) *result = now.tv_sec;
    return now.tv_sec;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
