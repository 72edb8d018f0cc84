// The writer's part of a rewind: it replays the wanted state from the disk, and commits it as a new timeline's fork
// together with the journal row that says who asked. One transaction holds both, so a crash finds both or neither.
#pragma once

#include "server/storage/checkpoint.h"
#include "server/storage/journal.h"
#include "server/storage/store.h"

#include <stdatomic.h>

typedef struct {
    // Set by the loop.
    RewindTarget target;
    char *user;
    uint32_t timeline;        // the present one
    Checkpoint fork;          // its id, and the journal's bytes before the row; the rest is a result
    atomic_bool is_cancelled; // may be set at any time

    Error refusal;         // its code is ERROR_NONE unless the target cannot be reached
    Simulation simulation; // empty after a refusal
    Bytes entry;           // the row's commands
    bool found_damage;
} Rewind;

// `row` is a mark of the present. It gains the rewind's entry, or after a refusal is appended as it is.
bool rewind_write(Database *database, Rewind *rewind, JournalRow *row, Error *error);

void rewind_free(Rewind *rewind); // which may be NULL
