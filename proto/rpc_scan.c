// Walks the headers of a message without reading its values. A stack counts the elements that each open array or map
// still lacks, and the message ends when the stack is empty.
#include "proto/rpc_scan.h"

typedef enum { COUNTS_BYTES, COUNTS_ITEMS, COUNTS_PAIRS } Counts;

typedef struct {
    uint8_t count_bytes; // the big-endian count that follows the tag
    uint8_t fixed_bytes; // what follows whatever the count
    uint8_t counts, count_in_tag;
} Format;

enum { FIRST_LONG_TAG = 0xC0, UNUSED_TAG = 0xC1, FIRST_NEGATIVE_TAG = 0xE0 };

static Format format_of(uint8_t tag) {
    if (tag < 0x80 || tag >= FIRST_NEGATIVE_TAG) return (Format){0};
    if (tag < 0x90) return (Format){.counts = COUNTS_PAIRS, .count_in_tag = tag & 0x0F};
    if (tag < 0xA0) return (Format){.counts = COUNTS_ITEMS, .count_in_tag = tag & 0x0F};
    if (tag < FIRST_LONG_TAG) return (Format){.count_in_tag = tag & 0x1F};
    // By tag: nil and the booleans; bin; ext; floats; unsigned; signed; fixed ext; str; arrays; maps.
    static const uint8_t count_bytes[] = {0, 0, 0, 0, 1, 2, 4, 1, 2, 4, 0, 0, 0, 0, 0, 0,
                                          0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 2, 4, 2, 4};
    static const uint8_t fixed_bytes[] = {0, 0, 0, 0, 0, 0, 0, 1, 1,  1, 4, 8, 1, 2, 4, 8,
                                          1, 2, 4, 8, 2, 3, 5, 9, 17, 0, 0, 0, 0, 0, 0, 0};
    const Counts counts = tag >= 0xDE ? COUNTS_PAIRS : tag >= 0xDC ? COUNTS_ITEMS : COUNTS_BYTES;
    return (Format){count_bytes[tag - FIRST_LONG_TAG], fixed_bytes[tag - FIRST_LONG_TAG], (uint8_t)counts, 0};
}

static ScanResult past_limit(Error *error, uint32_t limit, const char *unit) {
    error_set(error, ERROR_LIMIT, NULL, "a message may have at most %u %s", limit, unit);
    return SCAN_REFUSED;
}

ScanResult scan_message(Scanner *scanner, const ScanLimits *limits, const char *bytes, size_t available, size_t *length,
                        Error *error) {
    while (scanner->depth || !scanner->offset) {
        if (scanner->offset >= available) return SCAN_INCOMPLETE;
        const uint8_t *header = (const uint8_t *)bytes + scanner->offset;
        if (header[0] == UNUSED_TAG) {
            error_set(error, ERROR_BAD_REQUEST, NULL, "the bytes are not msgpack");
            return SCAN_REFUSED;
        }
        const Format format = format_of(header[0]);
        if (available - scanner->offset <= format.count_bytes) return SCAN_INCOMPLETE;
        uint64_t count = format.count_in_tag;
        for (unsigned i = 1; i <= format.count_bytes; i++) count = count << 8 | header[i];

        const uint64_t inner = format.counts == COUNTS_BYTES ? 0 : format.counts == COUNTS_PAIRS ? count * 2 : count;
        scanner->offset += 1U + format.count_bytes + format.fixed_bytes + (format.counts == COUNTS_BYTES ? count : 0);
        if (inner > limits->elements - scanner->elements) return past_limit(error, limits->elements, "elements");
        if (scanner->offset + inner > limits->bytes) return past_limit(error, limits->bytes, "bytes");
        scanner->elements += (uint32_t)inner;

        if (format.counts != COUNTS_BYTES && (scanner->depth >= limits->depth || scanner->depth == SCAN_MAX_DEPTH))
            return past_limit(error, scanner->depth, "levels of nesting");
        if (inner) {
            scanner->awaited[scanner->depth++] = (uint32_t)inner;
            continue;
        }
        while (scanner->depth && --scanner->awaited[scanner->depth - 1] == 0) scanner->depth--;
    }
    if (scanner->offset > available) return SCAN_INCOMPLETE;
    *length = scanner->offset;
    scanner->offset = 0;
    scanner->elements = 0;
    return SCAN_COMPLETE;
}
