// Files for a test. Anything that goes wrong here fails the test.
// Returned text lives until the test ends, and needs no freeing.
#pragma once

#include <stdbool.h>
#include <stddef.h>

__attribute__((format(printf, 1, 2), returns_nonnull)) char *formatted(const char *format, ...);

// This test's own empty folder. The runner removes it, however the test ends. XDG_STATE_HOME is its `state`.
const char *temp_folder(void);
const char *temp_path(const char *name);

// Both make a file in temp_folder(), with any folders that `name` mentions, and return its path.
const char *write_temp_file(const char *name, const char *text);
const char *write_temp_bytes(const char *name, const void *bytes, size_t size);

// The whole file, followed by a NUL. `size` may be NULL.
char *read_whole_file(const char *path, size_t *size);
bool file_exists(const char *path);
void remove_tree(const char *path);

// For the runner: the folder that holds every test's own, and what it does around each test.
void temp_root_create(void);
void temp_root_remove(void);
void test_files_begin(void);
void test_files_end(void);
