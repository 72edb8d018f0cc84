#include "common/base/bytes.h"

#include "common/base/text.h"

#include <math.h>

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
