// Writing the tags and lengths of format.h, and numbers whose length a member gives.
#pragma once

#include "common/base/bytes.h"
#include "common/state/format.h"

#include <math.h>

// Where a value began, and how many bytes were set aside for its length.
typedef struct {
    uint32_t start, length_bytes;
} OpenValue;

// A length takes at least the bytes set aside, padded if need be, so that a long value seldom has to be moved.
enum { SHORT_VALUE = 1, LONG_VALUE = 2 };

static inline OpenValue value_begin(Bytes *out, uint32_t length_bytes) {
    list_reserve(out, (size_t)out->count + length_bytes);
    out->count += length_bytes;
    return (OpenValue){out->count, length_bytes};
}

static inline OpenValue member_begin(Bytes *out, unsigned tag, uint32_t length_bytes) {
    const OpenValue value = value_begin(out, 1 + length_bytes);
    out->items[value.start - length_bytes - 1] = (uint8_t)tag; // every tag is under 128, and so takes one byte
    return (OpenValue){value.start, length_bytes};
}

void value_end_long(Bytes *out, OpenValue value);

static inline void value_end(Bytes *out, OpenValue value) {
    const uint32_t length = out->count - value.start;
    uint8_t *start = out->items + value.start;
    if (length >> 7 * value.length_bytes) {
        value_end_long(out, value);
    } else if (value.length_bytes == SHORT_VALUE) {
        start[-1] = (uint8_t)length;
    } else {
        start[-2] = (uint8_t)(length | 0x80);
        start[-1] = (uint8_t)(length >> 7);
    }
}

static inline void put_whole_member(Bytes *out, unsigned tag, uint64_t whole) {
    const OpenValue value = member_begin(out, tag, SHORT_VALUE);
    put_whole(out, whole);
    value_end(out, value);
}

// Its length, then its bytes.
static inline uint8_t *write_text(uint8_t *at, const char *text) {
    const size_t length = strlen(text);
    return mempcpy(write_whole(at, length), text, length);
}

static inline void put_text_member(Bytes *out, unsigned tag, const char *text) {
    list_reserve(out, out->count + 2 * WHOLE_MAX_BYTES + strlen(text));
    out->count = (uint32_t)(write_text(write_whole(out->items + out->count, tag), text) - out->items);
}

// A compact number is a double's bytes, highest first, without the zeros at the end: 100 takes two bytes, and 0 none.
// These write its length first.
static inline uint8_t *write_compact_number(uint8_t *at, double number) {
    uint64_t bits = 0x7FF8000000000000U; // processors differ in which NaN they make
    if (!isnan(number)) memcpy(&bits, &number, sizeof bits);
    const uint8_t length = (uint8_t)(bits ? 8 - __builtin_ctzll(bits) / 8 : 0);
    *at = length;
    bits = htobe64(bits);
    memcpy(at + 1, &bits, sizeof bits);
    return at + 1 + length;
}

static inline void put_compact_number(Bytes *out, double number) {
    list_reserve(out, out->count + 1 + sizeof number);
    out->count = (uint32_t)(write_compact_number(out->items + out->count, number) - out->items);
}

double take_compact_number(ByteReader *value); // all that is left of `value`
