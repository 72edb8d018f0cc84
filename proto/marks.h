// A block's fire and ice, as a frame's `marks` has them. They are outside the frame's hash, so that a client that
// does not know them loses nothing.
#pragma once

#include "common/base/bytes.h"
#include "common/world/world.h"

enum { MARKS_MAX_BYTES = 2 * sizeof(uint64_t) + (size_t)BLOCK_CELLS * WHOLE32_MAX_BYTES };

// All zeros is a block with neither.
typedef struct {
    uint64_t burning, icy;
    uint32_t ice_moles[BLOCK_CELLS]; // rounded up; set only where `icy` is
} Marks;

void marks_of_block(const World *world, const Block *block, Marks *marks); // NULL stands for an empty block
uint8_t *write_marks(uint8_t *out, const Marks *marks);
void read_marks(ByteReader *reader, Marks *marks);
