// The small pieces of which a block's record is made: varints, bitmaps and bit-packed runs of numbers.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RUN_MAX_NUMBERS = 64, VARINT_MAX_BYTES = 5, RUN_MAX_BYTES = 1 + 8 + VARINT_MAX_BYTES + RUN_MAX_NUMBERS * 4 + 8 };

// Each writer returns the end of what it wrote, and may scribble on the eight bytes after that.
uint8_t *write_uvar(uint8_t *out, uint32_t number);
uint8_t *write_svar(uint8_t *out, int32_t number);
uint8_t *write_bitmap(uint8_t *out, uint64_t bits, unsigned count);
void write_run(uint8_t **out, const int32_t *numbers, unsigned count); // moves `out`; each is within 2^30 of 0

// Reading past the end gives zeros and sets `failed`, so that a caller checks once.
typedef struct {
    const uint8_t *at, *end;
    bool failed;
} ByteReader;

uint8_t read_byte(ByteReader *reader);
uint32_t read_uvar(ByteReader *reader);
int32_t read_svar(ByteReader *reader);
uint64_t read_bitmap(ByteReader *reader, unsigned count);
void read_run(ByteReader *reader, int32_t *numbers, unsigned count);
