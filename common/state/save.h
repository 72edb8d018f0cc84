// Saving a world's exact state as parts of whole records, and making a world from them again.
#pragma once

#include "common/base/bytes.h"
#include "common/state/format.h"
#include "common/world/world.h"

// All zeros is the start.
typedef struct {
    uint32_t position, index;
    uint32_t end_index; // of a slice; 0 in any other cursor
    uint64_t hash;      // once the save is complete, what world_hash gives
} SaveCursor;

// Appends records until `part` holds `enough` bytes. Returns true when it has appended the last one.
// The world must not change from the first call to the last.
bool world_save_part(const World *world, SaveCursor *cursor, Bytes *part, size_t enough);

// Where the cursor stands among many records of one kind, passes over the next few and gives them to `slice`, a cursor
// that can be saved on another thread. Its parts come before the cursor's next, and its hash is to be added to the
// cursor's. Returns false, having changed nothing, anywhere else.
bool world_save_slice(const World *world, SaveCursor *cursor, SaveCursor *slice);

typedef struct Restorer Restorer;

// `format` is that of the parts: STATE_FORMAT, or any earlier one.
Restorer *restorer_create(unsigned format);

// Takes the parts in order. They need not be trusted.
bool restorer_read(Restorer *restorer, const uint8_t *part, size_t length, Error *error);

// Frees the restorer. Returns NULL if a part was refused or is missing, or if they do not make a sound world.
World *restorer_finish(Restorer *restorer, Error *error);
