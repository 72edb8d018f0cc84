// The small pieces of which a block's record is made: bitmaps, and bit-packed runs of numbers.
#pragma once

#include "common/base/bytes.h"

enum { RUN_MAX_NUMBERS = 64, RUN_MAX_BYTES = 1 + 8 + WHOLE32_MAX_BYTES + RUN_MAX_NUMBERS * 4 + 8 };

// Both may overwrite the eight bytes that follow what they write.
uint8_t *write_bitmap(uint8_t *out, uint64_t bits, unsigned count);    // returns the next free byte
void write_run(uint8_t **out, const int32_t *numbers, unsigned count); // moves `out`; each is within 2^30 of 0

uint64_t read_bitmap(ByteReader *reader, unsigned count);
void read_run(ByteReader *reader, int32_t *numbers, unsigned count);
