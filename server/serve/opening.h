// Which world a server hosts, and from which folder.
#pragma once

#include "server/serve/settings.h"
#include "server/storage/store.h"
#include "server/worldfile/world_file.h"

typedef struct {
    Text folder;
    WorldFile file; // all zeros when only the stored world is wanted
    StoreStart start;
} Opening;

// Loads the world file, if it is wanted, and finds the folder. It changes nothing on the disk.
// `file_is_at_fault` tells whether an error's position is in the world file.
bool opening_prepare(const Settings *settings, Opening *opening, bool *file_is_at_fault, Error *error);

// Makes the folder and opens the store in it.
Store *opening_open(Opening *opening, const Settings *settings, uv_loop_t *loop, StoreCallbacks callbacks,
                    Error *error);

void opening_free(Opening *opening);
