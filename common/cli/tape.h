// The bytes of a Document. Each value is a tag, the lines since the value before, its column, and then:
//   a string: its length, its bytes and a NUL      a list or map: its count, in four bytes; its items follow
//   an alias: the index of its anchor              nil: nothing
// Numbers take seven bits a byte, lowest first, unless said otherwise.
#pragma once

#include "common/cli/document.h"

enum { TAG_ALIAS = VALUE_MAP + 1 }; // the other tags are ValueKinds
enum { TAPE_NUMBER_MORE = 0x80, LONGEST_HEADER_BYTES = 16 };

static inline uint8_t *tape_put_number(uint8_t *at, uint32_t number) {
    for (; number >= TAPE_NUMBER_MORE; number >>= 7) *at++ = (uint8_t)(number | TAPE_NUMBER_MORE);
    *at++ = (uint8_t)number;
    return at;
}

static inline uint32_t tape_take_number(const uint8_t **at) {
    uint32_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        const uint8_t byte = *(*at)++;
        number |= (byte & (TAPE_NUMBER_MORE - 1U)) << shift;
        if (byte < TAPE_NUMBER_MORE) return number;
    }
}
