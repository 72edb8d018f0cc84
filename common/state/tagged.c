#include "common/state/tagged.h"

void value_end_long(Bytes *out, OpenValue value) {
    const uint32_t length = out->count - value.start;
    uint32_t length_bytes = value.length_bytes;
    while ((uint64_t)length >> 7 * length_bytes) length_bytes++;
    const uint32_t extra = length_bytes - value.length_bytes;
    if (extra) {
        list_reserve(out, (size_t)out->count + extra);
        memmove(out->items + value.start + extra, out->items + value.start, length);
        out->count += extra;
    }
    uint8_t *at = out->items + value.start - value.length_bytes;
    for (uint32_t i = 0; i < length_bytes; i++) {
        const unsigned more_follow = i + 1 < length_bytes ? 0x80 : 0;
        at[i] = (uint8_t)((length >> 7 * i & 0x7F) | more_follow);
    }
}

double take_compact_number(ByteReader *value) {
    uint64_t bits = 0;
    const size_t length = (size_t)(value->end - value->at);
    if (length && reader_require(value, length <= sizeof bits, "a number is too long"))
        memcpy(&bits, take_bytes(value, length), length);
    bits = be64toh(bits);
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}
