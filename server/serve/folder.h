// The server's side of proto/state_folder.h.
#pragma once

#include "proto/state_folder.h"

// The folder under the state root for a world of this name. With `any_free`, the first of NAME, NAME-2 and so on in
// which no server is running and no world is kept.
bool folder_default(const char *name, bool any_free, Text *folder, Error *error);

// Reads admin.token, or makes it. `was_exposed` is set if others could read the file until now.
bool folder_admin_token(const char *folder, char token[TOKEN_BYTES], bool *was_exposed, Error *error);

// Returns the descriptor that holds the lock, or -1.
int folder_announce(const char *folder, const char *address, Error *error);
void folder_withdraw(const char *folder, int lock);
