// A run is up to 64 numbers: a head byte, the least number as a signed varint, then each number's distance from the
// least, in as many bits as the head says. A sparse run has a bitmap after the head, and leaves out its zeros.
// The writer picks whichever form is shorter.
#include "proto/runs.h"

#include "proto/widest.h"

#include <assert.h>

enum { WIDTH_MASK = 31, RUN_IS_SPARSE = 32 };

static uint64_t load_word(const uint8_t *in) {
    uint64_t word;
    memcpy(&word, in, sizeof word);
    return le64toh(word);
}

uint8_t *write_bitmap(uint8_t *out, uint64_t bits, unsigned count) {
    write_u64(out, bits);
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
    out = write_signed(out, span.least);
    if (!span.width) return out;
    const uint32_t least = (uint32_t)span.least;
    uint64_t pending = 0;
    unsigned pending_bits = 0;
    for (unsigned i = 0; i < count;) {
        // Several at once while they fit in a word, since each write waits for the one before.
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
        write_u64(out, pending);
        out += pending_bits / 8;
        pending >>= pending_bits & ~7U;
        pending_bits %= 8;
    }
    return out + (pending_bits > 0);
}

WIDEST_VECTORS(write_run, (uint8_t * *out, const int32_t *numbers, unsigned count), (out, numbers, count)) {
    assert(count <= RUN_MAX_NUMBERS);
    int32_t least = INT32_MAX, most = INT32_MIN; // of the numbers that are not 0
    unsigned nonzero = 0;
    for (unsigned i = 0; i < count; i++) {
        const int32_t number = numbers[i], for_least = number ? number : INT32_MAX,
                      for_most = number ? number : INT32_MIN;
        least = for_least < least ? for_least : least;
        most = for_most > most ? for_most : most;
        nonzero += number != 0;
    }
    const Span sparse = span_of(least, most);
    const Span dense = nonzero && nonzero == count ? sparse : span_of(least < 0 ? least : 0, most > 0 ? most : 0);
    assert(dense.width <= WIDTH_MASK);
    if (count + nonzero * sparse.width >= count * dense.width) {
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
    *out = write_packed(write_bitmap(*out + 1, bitmap, count), rest, nonzero, sparse);
}

static uint64_t lowest_bits(unsigned count) { return count < 64 ? (1ULL << count) - 1 : UINT64_MAX; }

// Takes `size` bytes, and returns them where a whole word can be loaded at any of them. That is in place unless they
// are near the reader's end, and then in `spare`, of RUN_MAX_BYTES. Gives zeros if there are too few.
static const uint8_t *take_padded(ByteReader *reader, size_t size, uint8_t *spare) {
    const uint8_t *bytes = take_bytes(reader, size);
    if (bytes && reader->end - reader->at >= (ptrdiff_t)sizeof(uint64_t)) return bytes;
    memset(spare, 0, RUN_MAX_BYTES);
    if (bytes) memcpy(spare, bytes, size);
    return spare;
}

uint64_t read_bitmap(ByteReader *reader, unsigned count) {
    uint8_t spare[RUN_MAX_BYTES];
    return load_word(take_padded(reader, (count + 7) / 8, spare)) & lowest_bits(count);
}

static uint32_t bits_from(const uint8_t *bytes, unsigned bit) {
    return (uint32_t)(load_word(bytes + bit / 8) >> bit % 8);
}

void read_run(ByteReader *reader, int32_t *numbers, unsigned count) {
    assert(count <= RUN_MAX_NUMBERS);
    const unsigned head = take_byte(reader), width = head & WIDTH_MASK;
    const uint64_t given = head & RUN_IS_SPARSE ? read_bitmap(reader, count) : lowest_bits(count);
    const uint32_t least = (uint32_t)take_signed(reader, INT32_MIN, INT32_MAX), mask = (1U << width) - 1;
    const size_t size = ((unsigned)__builtin_popcountll(given) * width + 7) / 8;
    uint8_t spare[RUN_MAX_BYTES];
    const uint8_t *packed = take_padded(reader, size, spare);
    if (head & RUN_IS_SPARSE) {
        memset(numbers, 0, count * sizeof *numbers);
        unsigned bit = 0;
        FOR_EACH_BIT (i, given) {
            numbers[i] = (int32_t)(least + (bits_from(packed, bit) & mask));
            bit += width;
        }
    } else {
        for (unsigned i = 0; i < count; i++) numbers[i] = (int32_t)(least + (bits_from(packed, i * width) & mask));
    }
}
