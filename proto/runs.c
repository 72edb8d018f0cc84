#include "proto/runs.h"

#include "common/base/memory.h"
#include "proto/widest.h"

#include <endian.h>
#include <string.h>

enum { WIDTH_MASK = 31, RUN_IS_SPARSE = 32 };

static void store_word(uint8_t *out, uint64_t word) {
    word = htole64(word);
    memcpy(out, &word, sizeof word);
}

static uint64_t load_word(const uint8_t *in) {
    uint64_t word;
    memcpy(&word, in, sizeof word);
    return le64toh(word);
}

uint8_t *write_uvar(uint8_t *out, uint32_t number) {
    for (; number >= 0x80; number >>= 7) *out++ = (uint8_t)(number | 0x80);
    *out++ = (uint8_t)number;
    return out;
}

uint8_t *write_svar(uint8_t *out, int32_t number) {
    return write_uvar(out, (uint32_t)number << 1 ^ (number < 0 ? UINT32_MAX : 0));
}

uint8_t *write_bitmap(uint8_t *out, uint64_t bits, unsigned count) {
    store_word(out, bits);
    return out + (count + 7) / 8;
}

typedef struct {
    int32_t least;
    unsigned width;
} Span;

static inline Span span_of(int32_t least, int32_t most) {
    return (Span){least, most <= least ? 0 : 32 - (unsigned)__builtin_clz((uint32_t)most - (uint32_t)least)};
}

static inline uint8_t *write_packed(uint8_t *out, const int32_t *numbers, unsigned count, Span span) {
    out = write_svar(out, span.least);
    if (!span.width) return out;
    const uint32_t least = (uint32_t)span.least;
    uint64_t pending = 0;
    unsigned pending_bits = 0;
    for (unsigned i = 0; i < count;) {
        // Several at once while they fit in a word, since each store waits for the one before.
        if (span.width <= 14 && i + 4 <= count) {
            uint64_t four = 0;
            for (unsigned k = 0; k < 4; k++) four |= (uint64_t)((uint32_t)numbers[i + k] - least) << k * span.width;
            pending |= four << pending_bits;
            pending_bits += 4 * span.width;
            i += 4;
        } else {
            pending |= (uint64_t)((uint32_t)numbers[i++] - least) << pending_bits;
            pending_bits += span.width;
        }
        store_word(out, pending);
        out += pending_bits / 8;
        pending >>= pending_bits & ~7U;
        pending_bits %= 8;
    }
    return out + (pending_bits > 0);
}

WIDEST_VECTORS(write_run, (uint8_t * *out, const int32_t *numbers, unsigned count), (out, numbers, count)) {
    int32_t least = INT32_MAX, most = INT32_MIN;
    unsigned others = 0; // than 0: a sparse run spans only these
    for (unsigned i = 0; i < count; i++) {
        const int32_t number = numbers[i], for_least = number ? number : INT32_MAX,
                      for_most = number ? number : INT32_MIN;
        least = for_least < least ? for_least : least;
        most = for_most > most ? for_most : most;
        others += number != 0;
    }
    const Span sparse = span_of(least, most);
    const Span dense = others && others == count ? sparse : span_of(least < 0 ? least : 0, most > 0 ? most : 0);
    if (count + others * sparse.width >= count * dense.width) {
        **out = (uint8_t)dense.width;
        *out = write_packed(*out + 1, numbers, count, dense);
        return;
    }
    int32_t rest[RUN_MAX_NUMBERS];
    uint64_t bitmap = 0;
    for (unsigned i = 0, kept = 0; i < count; i++) {
        rest[kept] = numbers[i];
        kept += numbers[i] != 0;
        bitmap |= (uint64_t)(numbers[i] != 0) << i;
    }
    **out = (uint8_t)(sparse.width | RUN_IS_SPARSE);
    *out = write_packed(write_bitmap(*out + 1, bitmap, count), rest, others, sparse);
}

static void read_bytes(ByteReader *reader, uint8_t *bytes, size_t size) {
    if (size > (size_t)(reader->end - reader->at)) {
        reader->failed = true;
        memset(bytes, 0, size);
        return;
    }
    memcpy(bytes, reader->at, size);
    reader->at += size;
}

uint8_t read_byte(ByteReader *reader) {
    if (reader->at < reader->end) return *reader->at++;
    reader->failed = true;
    return 0;
}

uint32_t read_uvar(ByteReader *reader) {
    uint32_t number = 0;
    for (unsigned shift = 0; shift < 32; shift += 7) {
        const uint8_t byte = read_byte(reader);
        number |= (byte & 0x7FU) << shift;
        if (byte < 0x80) return number;
    }
    reader->failed = true;
    return 0;
}

int32_t read_svar(ByteReader *reader) {
    const uint32_t folded = read_uvar(reader);
    return (int32_t)(folded >> 1 ^ -(folded & 1));
}

static uint64_t lowest_bits(unsigned count) { return count < 64 ? (1ULL << count) - 1 : UINT64_MAX; }

uint64_t read_bitmap(ByteReader *reader, unsigned count) {
    uint8_t bytes[8] = {0};
    read_bytes(reader, bytes, (count + 7) / 8);
    return load_word(bytes) & lowest_bits(count);
}

void read_run(ByteReader *reader, int32_t *numbers, unsigned count) {
    const unsigned head = read_byte(reader), width = head & WIDTH_MASK;
    const uint64_t given = head & RUN_IS_SPARSE ? read_bitmap(reader, count) : lowest_bits(count);
    const uint32_t least = (uint32_t)read_svar(reader), mask = (1U << width) - 1;
    const size_t size = ((unsigned)__builtin_popcountll(given) * width + 7) / 8;
    uint8_t packed[RUN_MAX_BYTES];
    read_bytes(reader, packed, size);
    store_word(packed + size, 0);
    if (head & RUN_IS_SPARSE) memset(numbers, 0, count * sizeof *numbers);
    unsigned bit = 0;
    FOR_EACH_BIT (i, given) {
        numbers[i] = (int32_t)(least + ((uint32_t)(load_word(packed + bit / 8) >> bit % 8) & mask));
        bit += width;
    }
}
