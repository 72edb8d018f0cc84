// Writing the tags and lengths of format.h, and numbers whose length a member gives.
#pragma once

#include "common/base/bytes.h"
#include "common/state/format.h"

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
    put_whole(out, tag);
    return value_begin(out, length_bytes);
}

void value_end_long(Bytes *out, OpenValue value);

static inline void value_end(Bytes *out, OpenValue value) {
    const uint32_t length = out->count - value.start;
    if (value.length_bytes == SHORT_VALUE && length < 0x80)
        out->items[value.start - 1] = (uint8_t)length;
    else
        value_end_long(out, value);
}

static inline void put_whole_member(Bytes *out, unsigned tag, uint64_t whole) {
    const OpenValue value = member_begin(out, tag, SHORT_VALUE);
    put_whole(out, whole);
    value_end(out, value);
}

static inline void put_text_member(Bytes *out, unsigned tag, const char *text) {
    put_whole(out, tag);
    put_text(out, text);
}

// A compact number is a double's bytes, highest first, without the zeros at the end: 100 takes two bytes, and 0 none.
void put_compact_number(Bytes *out, double number); // after its length
double take_compact_number(ByteReader *value);      // all that is left of `value`
