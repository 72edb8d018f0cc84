// The server's side of proto/state_folder.h.
#pragma once

#include "proto/state_folder.h"

// The folder under the state root for a world of this name. With `any_free`, the first of NAME, NAME-2 and so on in
// which no server is running and no world is kept.
bool folder_default(const char *name, bool any_free, Text *folder, Error *error);

// Replaces a private file in one step, and waits for the disk. After ERROR_STORAGE the old one still stands.
bool folder_write_file(const char *folder, const char *name, const char *text, Error *error);

// Whether an admin has paused the folder's world, and not resumed it.
bool folder_is_marked_paused(const char *folder);
bool folder_mark_paused(const char *folder, bool is_paused, Error *error);

bool token_make(char token[TOKEN_BYTES], Error *error); // a new, random one

// Reads admin.token, or makes it. `was_exposed` is set if others could read the file until now.
bool folder_admin_token(const char *folder, char token[TOKEN_BYTES], bool *was_exposed, Error *error);

// The file that tells clients where the server listens.
typedef struct {
    char address[ADDRESS_BYTES];
    int lock; // the file's descriptor, or -1 if it could not be written
} Announcement;

bool folder_announce(const char *folder, const char *address, Announcement *announcement, Error *error);

// Leaves the file alone if it is now another server's.
void folder_withdraw(const char *folder, Announcement *announcement);

// Writes the address and the token again, as they may have been deleted or replaced.
bool folder_restore(const char *folder, Announcement *announcement, const char *token, Error *error);
