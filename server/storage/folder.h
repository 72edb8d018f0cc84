// A state folder's files. No step here deletes a stored world or leaves half of one in its place.
#pragma once

#include "server/storage/database.h"

typedef struct {
    int lock;         // the folder's descriptor, which holds its flock
    char *world_path; // world.db
    char *draft_path; // where a new database is made before it becomes world.db
} Folder;

// `path` is a state folder, or a database in one. The caller frees the result.
char *database_path(const char *path);
bool path_exists(const char *path);

// Makes a folder, with its parents, for this user alone.
bool folder_make(const char *directory, Error *error);

// Fails if another process holds the folder. Removes any draft that a crash left.
bool folder_lock(Folder *folder, const char *directory, Error *error);
void folder_unlock(Folder *folder); // also after a failure to lock

// Renames world.db, which must be closed, and its log. `new_path` is for the caller to free.
bool folder_move_aside(const Folder *folder, char **new_path, Error *error);

// Makes the draft, which must be closed, world.db. It replaces any that is there.
bool folder_install_draft(const Folder *folder, Error *error);
