#include "common/base/bytes.h"

#include "common/base/text.h"

#include <math.h>

#define OUT_OF_RANGE "a number is out of range"

void put_u64(Bytes *out, uint64_t bits) {
    list_reserve(out, out->count + sizeof bits);
    write_u64(out->items + out->count, bits);
    out->count += (uint32_t)sizeof bits;
}

void put_double(Bytes *out, double number) {
    uint64_t bits = 0x7FF8000000000000U;
    if (!isnan(number)) memcpy(&bits, &number, sizeof bits);
    put_u64(out, bits);
}

void put_bytes(Bytes *out, const void *bytes, size_t length) {
    if (!length) return;
    list_reserve(out, out->count + length);
    memcpy(out->items + out->count, bytes, length);
    out->count += (uint32_t)length;
}

void put_blob(Bytes *out, const void *bytes, size_t length) {
    put_whole(out, length);
    put_bytes(out, bytes, length);
}

void put_text(Bytes *out, const char *text) { put_blob(out, text, strlen(text)); }

uint64_t take_whole(ByteReader *in, uint64_t most) {
    uint64_t whole = 0;
    for (unsigned shift = 0; reader_require(in, shift < 64, OUT_OF_RANGE); shift += 7) {
        const uint8_t *byte = take_bytes(in, 1);
        if (!byte) break;
        whole |= (uint64_t)(*byte & 0x7F) << shift;
        if (*byte < 0x80) return reader_require(in, whole <= most, OUT_OF_RANGE) ? whole : 0;
    }
    return 0;
}

int64_t take_signed(ByteReader *in, int64_t least, int64_t most) {
    const uint64_t folded = take_whole(in, UINT64_MAX);
    const int64_t whole = (int64_t)(folded & 1 ? ~(folded >> 1) : folded >> 1);
    return reader_require(in, whole >= least && whole <= most, OUT_OF_RANGE) ? whole : 0;
}

ByteReader take_blob(ByteReader *in) {
    const size_t length = take_whole(in, UINT32_MAX);
    const uint8_t *bytes = take_bytes(in, length);
    return reader_of(bytes, bytes ? length : 0);
}

char *take_string(ByteReader *in) {
    const size_t length = take_whole(in, UINT32_MAX);
    const uint8_t *bytes = take_bytes(in, length);
    if (!bytes || !reader_require(in, !memchr(bytes, 0, length), "text holds a NUL")) return NULL;
    return memcpy(allocate_zeroed(length + 1, 1), bytes, length);
}

char *take_text(ByteReader *in, size_t most_bytes) {
    char *text = take_string(in);
    const size_t length = text ? strlen(text) : 0;
    if (text && reader_require(in, length <= most_bytes && utf8_valid_length(text, length) == length,
                               "text is too long, or not UTF-8"))
        return text;
    free(text);
    return NULL;
}
