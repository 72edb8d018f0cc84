// Writing and reading bytes, for saved state, frames and parsed documents. All is little-endian, whatever the machine.
// A whole number is a varint: seven bits a byte, low bits first, with the top bit set while more follow. A signed one
// is zigzag-coded first (0, -1, 1, -2 become 0, 1, 2, 3), so that small numbers of either sign stay short.
//
// write_* fill space that the caller has reserved, and return the next free byte. put_* append to a list that grows.
// take_* read from a ByteReader.
#pragma once

#include "common/base/memory.h"

#include <endian.h>
#include <stdbool.h>
#include <string.h>

typedef LIST(uint8_t) Bytes;

enum { WHOLE_MAX_BYTES = 10, WHOLE32_MAX_BYTES = 5 };

static inline uint8_t *write_u64(uint8_t *at, uint64_t bits) {
    bits = htole64(bits);
    return (uint8_t *)memcpy(at, &bits, sizeof bits) + sizeof bits;
}

static inline uint8_t *write_double(uint8_t *at, double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return write_u64(at, bits);
}

static inline uint8_t *write_whole(uint8_t *at, uint64_t whole) {
    for (; whole >= 0x80; whole >>= 7) *at++ = (uint8_t)(whole | 0x80);
    *at++ = (uint8_t)whole;
    return at;
}

static inline uint64_t zigzag_of(int64_t whole) { return (uint64_t)whole << 1 ^ (whole < 0 ? UINT64_MAX : 0); }

static inline uint8_t *write_signed(uint8_t *at, int64_t whole) { return write_whole(at, zigzag_of(whole)); }

static inline void put_whole(Bytes *out, uint64_t whole) {
    list_reserve(out, (size_t)out->count + WHOLE_MAX_BYTES);
    out->count = (uint32_t)(write_whole(out->items + out->count, whole) - out->items);
}

static inline void put_signed(Bytes *out, int64_t whole) { put_whole(out, zigzag_of(whole)); }

void put_u64(Bytes *out, uint64_t bits);
void put_double(Bytes *out, double number); // every NaN becomes the same one, as processors differ in which they make
void put_bytes(Bytes *out, const void *bytes, size_t length);
void put_blob(Bytes *out, const void *bytes, size_t length); // its length, then the bytes
void put_text(Bytes *out, const char *text);

#define ENDS_EARLY "it ends early"
#define NUMBER_OUT_OF_RANGE "a number is out of range"

// Reads bytes that are not trusted. After the first problem every read gives zeros, so one check at the end serves.
typedef struct {
    const uint8_t *at, *end;
    const char *problem; // static text
} ByteReader;

static inline ByteReader reader_of(const uint8_t *bytes, size_t length) {
    return (ByteReader){bytes, length ? bytes + length : bytes, NULL};
}

// Records `problem` unless `holds`. Returns whether the reader is still sound.
static inline bool reader_require(ByteReader *in, bool holds, const char *problem) {
    if (!holds && !in->problem) *in = (ByteReader){in->end, in->end, problem};
    return holds && !in->problem;
}

// NULL if there are not that many.
static inline const uint8_t *take_bytes(ByteReader *in, size_t length) {
    if (!reader_require(in, length <= (size_t)(in->end - in->at), ENDS_EARLY)) return NULL;
    const uint8_t *bytes = in->at;
    in->at += length;
    return bytes;
}

static inline uint8_t take_byte(ByteReader *in) {
    if (in->at != in->end) return *in->at++;
    reader_require(in, false, ENDS_EARLY);
    return 0;
}

static inline uint64_t take_u64(ByteReader *in) {
    uint64_t bits = 0;
    const uint8_t *bytes = take_bytes(in, sizeof bits);
    if (bytes) memcpy(&bits, bytes, sizeof bits);
    return le64toh(bits);
}

static inline double take_double(ByteReader *in) {
    const uint64_t bits = take_u64(in);
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline uint64_t take_whole(ByteReader *in, uint64_t most) {
    uint64_t whole = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const uint8_t byte = take_byte(in);
        whole |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) return reader_require(in, whole <= most, NUMBER_OUT_OF_RANGE) ? whole : 0;
    }
    reader_require(in, false, NUMBER_OUT_OF_RANGE);
    return 0;
}

static inline int64_t take_signed(ByteReader *in, int64_t least, int64_t most) {
    const uint64_t zigzag = take_whole(in, UINT64_MAX);
    const int64_t whole = (int64_t)(zigzag >> 1 ^ -(zigzag & 1));
    return reader_require(in, whole >= least && whole <= most, NUMBER_OUT_OF_RANGE) ? whole : 0;
}

ByteReader take_blob(ByteReader *in);

// Both are for the caller to free, and NULL after a problem.
char *take_string(ByteReader *in);                  // any bytes but NUL
char *take_text(ByteReader *in, size_t most_bytes); // valid UTF-8
