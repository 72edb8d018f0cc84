// The bytes of saved state: little-endian, whatever the machine. Whole numbers take seven bits a byte, low bits first.
#pragma once

#include "common/base/memory.h"

#include <endian.h>
#include <stdbool.h>
#include <string.h>

typedef LIST(uint8_t) Bytes;

// These two are for a caller that has reserved the room. They return the next free byte.
static inline uint8_t *write_u64(uint8_t *at, uint64_t bits) {
    bits = htole64(bits);
    return (uint8_t *)memcpy(at, &bits, sizeof bits) + sizeof bits;
}

static inline uint8_t *write_double(uint8_t *at, double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return write_u64(at, bits);
}

static inline void put_whole(Bytes *out, uint64_t whole) {
    list_reserve(out, (size_t)out->count + 10);
    for (; whole >= 0x80; whole >>= 7) out->items[out->count++] = (uint8_t)(whole | 0x80);
    out->items[out->count++] = (uint8_t)whole;
}

static inline void put_signed(Bytes *out, int64_t whole) {
    put_whole(out, whole < 0 ? ~((uint64_t)whole << 1) : (uint64_t)whole << 1);
}

void put_u64(Bytes *out, uint64_t bits);
void put_double(Bytes *out, double number); // every NaN becomes the same one, as processors differ in which they make
void put_bytes(Bytes *out, const void *bytes, size_t length);
void put_blob(Bytes *out, const void *bytes, size_t length); // its length, then the bytes
void put_text(Bytes *out, const char *text);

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
    if (!reader_require(in, length <= (size_t)(in->end - in->at), "it ends early")) return NULL;
    return (in->at += length) - length;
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

uint64_t take_whole(ByteReader *in, uint64_t most);
int64_t take_signed(ByteReader *in, int64_t least, int64_t most);
ByteReader take_blob(ByteReader *in);

// Both are for the caller to free, and NULL after a problem.
char *take_string(ByteReader *in);                  // any bytes but NUL
char *take_text(ByteReader *in, size_t most_bytes); // valid UTF-8
