// What a checkpoint's parts hold: the world's records, then the events that are still to come.
#pragma once

#include "common/state/save.h"
#include "server/storage/checkpoint_rows.h"
#include "server/storage/simulation.h"

typedef LIST(Bytes) Parts;

void parts_clear(Parts *parts);

// All zeros is the start.
typedef struct {
    SaveCursor world;
    bool world_is_done, is_done;
    uint32_t event;
} CheckpointCursor;

// Appends the next part to `parts`, or the next several if `workers` can make them at once; it may be NULL. They are
// counted in `checkpoint`, which the last one completes with its tick, hash, versions and time. The simulation must not
// change until the cursor is done.
void checkpoint_next_parts(const Simulation *simulation, const Workers *workers, CheckpointCursor *cursor,
                           Checkpoint *checkpoint, Parts *parts);

// Writes and seals a whole checkpoint, blocking. The caller has set its id and its place in the journal.
bool checkpoint_write(Database *database, const Simulation *simulation, Checkpoint *checkpoint, Error *error);

// Reads one part, which need not be trusted, into `restorer` or into the simulation's schedule.
bool checkpoint_take_part(Restorer *restorer, Simulation *simulation, const uint8_t *part, size_t length, Error *error);

// Checks every checksum.
bool checkpoint_verify(Database *database, const Checkpoint *checkpoint, Error *error);

typedef enum {
    CHECKPOINT_LOADED,
    CHECKPOINT_DAMAGED,    // a checksum is wrong, or a part is missing
    CHECKPOINT_UNREADABLE, // it is exactly what some release wrote, so that release can still read it
} CheckpointLoad;

// Fills an empty `simulation`, and leaves it empty on failure.
CheckpointLoad checkpoint_load(Database *database, const Checkpoint *checkpoint, Simulation *simulation, Error *error);
