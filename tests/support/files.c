#include "tests/support/files.h"

#include "common/base/memory.h"

#include <check.h>
#include <errno.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

static char root[PATH_MAX];
static const char *folder;
static LIST(char *) kept;

static char *keep(char *text) {
    list_push(&kept, text);
    return text;
}

char *formatted(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) abort();
    return keep(text);
}

const char *temp_folder(void) { return folder; }

const char *temp_path(const char *name) { return formatted("%s/%s", folder, name); }

const char *write_temp_bytes(const char *name, const void *bytes, size_t size) {
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(formatted("%s/%.*s", folder, (int)(slash - name), name), 0700);
    const char *path = temp_path(name);
    FILE *file = fopen(path, "wbe");
    ck_assert_msg(file, "cannot write %s: %s", path, strerror(errno));
    ck_assert(size == 0 || fwrite(bytes, size, 1, file) == 1);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

const char *write_temp_file(const char *name, const char *text) { return write_temp_bytes(name, text, strlen(text)); }

char *read_whole_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rbe");
    ck_assert_msg(file, "cannot read %s: %s", path, strerror(errno));
    // Read to the end rather than ask for the size, which files under /proc do not know.
    size_t length = 0, capacity = 0;
    char *bytes = NULL;
    while (length == capacity) {
        capacity = capacity * 2 + 4096;
        bytes = reallocate(bytes, capacity + 1, 1);
        length += fread(bytes + length, 1, capacity - length, file);
    }
    ck_assert_msg(!ferror(file), "cannot read %s", path);
    fclose(file);
    bytes[length] = '\0';
    if (size) *size = length;
    return keep(bytes);
}

bool file_exists(const char *path) { return access(path, F_OK) == 0; }

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void remove_tree(const char *path) { nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

void temp_root_create(void) {
    char system_folder[PATH_MAX / 2];
    size_t size = sizeof system_folder;
    if (uv_os_tmpdir(system_folder, &size) != 0) abort();
    snprintf(root, sizeof root, "%s/atmos-test-XXXXXX", system_folder);
    if (mkdtemp(root)) return;
    perror(root);
    exit(EXIT_FAILURE);
}

void temp_root_remove(void) { remove_tree(root); }

// The developer's own settings would reach every server that a test starts.
static void forget_server_settings(void) {
    for (char **variable = environ; *variable;)
        if (strncmp(*variable, "ATMOSD_", strlen("ATMOSD_")) == 0 && strchr(*variable, '='))
            unsetenv(formatted("%.*s", (int)strcspn(*variable, "="), *variable));
        else
            variable++;
}

void test_files_begin(void) {
    forget_server_settings();
    folder = mkdtemp(formatted("%s/XXXXXX", root));
    ck_assert_ptr_nonnull(folder);
    ck_assert_int_eq(setenv("XDG_STATE_HOME", temp_path("state"), 1), 0);
}

void test_files_end(void) {
    for (uint32_t i = 0; i < kept.count; i++) free(kept.items[i]);
    list_free(&kept);
}
