// What the writers of records share. Each appends the members of one record, and returns false if it has none.
#pragma once

#include "common/state/tagged.h"
#include "common/world/world.h"

typedef struct {
    const World *world;
    Bytes *out;
    bool saving;         // rather than only hashing
    uint32_t hashed_end; // a writer sets this if what it goes on to write is not to be hashed
    const char *last_script;
} RecordWriter;
