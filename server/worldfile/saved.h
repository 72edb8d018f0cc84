// Applying the `saved` keys of a world file, once the rest of it has been built.
#pragma once

#include "common/state/format.h"
#include "common/values/values.h"
#include "common/world/world.h"

typedef struct {
    RecordKind kind; // RECORD_CELLS for one cell
    uint32_t index;  // of the room, network, rocket or thing
    Coord at;        // of the cell
    Value saved;     // a map
} SavedItem;

typedef LIST(SavedItem) SavedItems;

// Replaces `*world` by one with those members, which has passed every check that a stored world must.
// After a failure, `*world` is only fit to be destroyed.
bool saved_apply(World **world, const SavedItems *items, Error *error);

// What an atmosphere holds, to the bit.
ExactContents saved_contents(const World *world, AtmosphereId id);

// The flags of a cell, as its `saved` has them.
enum { SAVED_TOUCHED, SAVED_MET_PLACEHOLDER, SAVED_SPARKED, SAVED_BURNING, SAVED_FLAG_COUNT };
extern const char *const saved_flag_names[SAVED_FLAG_COUNT];
