// A state folder's files. No step here deletes a stored world or leaves half of one in its place.
#pragma once

#include "common/base/error.h"

#include <sys/types.h>

// All zeros if there was no such file.
typedef struct {
    dev_t device;
    ino_t inode;
    off_t bytes;
} FileIdentity;

enum { FILE_WORLD, FILE_LOG, FILE_LOG_INDEX, WORLD_FILE_COUNT }; // world.db, world.db-wal and world.db-shm

typedef struct {
    int lock; // the folder's descriptor, which holds its flock
    char *directory;
    char *world_path;                     // world.db
    char *draft_path;                     // where a new database is made before it becomes world.db
    FileIdentity files[WORLD_FILE_COUNT]; // those that the open database uses
} Folder;

// `path` is a state folder, or a database in one. The caller frees the result.
char *database_path(const char *path);
bool path_exists(const char *path);
bool path_flush(const char *path); // waits until a file or a folder is on the disk

// Makes a folder, with its parents, for this user alone.
bool folder_make(const char *directory, Error *error);

// Fails if another process holds the folder. Removes any draft that a crash left.
bool folder_lock(Folder *folder, const char *directory, Error *error);
void folder_unlock(Folder *folder); // also after a failure to lock

// Keeps servers away from the database at `path` until `lock` is closed. Returns false if one is using it.
bool folder_lock_for_reading(const char *path, int *lock);

// Renames world.db, which must be closed, and its log. `new_path` is for the caller to free.
bool folder_move_aside(const Folder *folder, char **new_path, Error *error);

// Gives world.db and its log a second name, so that they outlast being replaced. Returns that name for the caller to
// free, or NULL if it could not be made.
char *folder_keep_aside(const Folder *folder);

// Makes the draft, which must be closed, world.db. It replaces any that is there.
bool folder_install_draft(Folder *folder, Error *error);
void folder_remove_draft(const Folder *folder);
void folder_remove_database(const char *path); // with its log

// SQLite goes on writing to files that have been deleted, without complaint. So the store notes which files it has
// opened, and looks for them around each write.
void folder_note_files(Folder *folder);
bool folder_files_are_whole(const Folder *folder);    // each is in its place, and no shorter than it was
bool folder_files_are_in_place(Folder *folder);       // for after a write, which may change their sizes
uint64_t folder_database_bytes(const Folder *folder); // with its log, as last noted

// After the files were lost: makes and locks the folder again if need be. Fails if the path now holds another world.
bool folder_reclaim(Folder *folder, Error *error);
