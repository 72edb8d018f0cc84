// Sets of numbers, kept as a bit for each in an array of words.
#pragma once

#include <stdint.h>

// The first number from `number` on whose bit is clear. All those past the last word count as clear.
static inline uint32_t next_clear_bit(const uint64_t *words, uint32_t word_count, uint32_t number) {
    while (number / 64 < word_count) {
        const uint64_t clear = ~words[number / 64] >> number % 64;
        if (clear) return number + (uint32_t)__builtin_ctzll(clear);
        number = (number | 63) + 1;
    }
    return number;
}
