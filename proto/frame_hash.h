// The terms whose sum is a frame's hash. They use 32-bit arithmetic only, which JavaScript has too.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>
#include <zlib.h>

static inline uint32_t hash_mix(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x85EBCA6BU;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
    return bits ^ bits >> 16;
}

static inline uint32_t hash_fold(uint32_t hash, uint32_t word) { return hash_mix(hash_mix(hash + 0x9E3779B9U) ^ word); }
static inline uint32_t crc_of(const void *bytes, size_t size) { return (uint32_t)crc32_z(0, bytes, size); }

// Every NaN counts as the same one.
static inline uint64_t published_bits(double value) {
    uint64_t bits = 0x7FF8000000000000U;
    if (!isnan(value)) memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint32_t entry_term(uint32_t name_crc) { return hash_fold(name_crc, 0); }

static inline uint32_t field_term(uint32_t name_crc, uint32_t field_crc, double value) {
    const uint64_t bits = published_bits(value);
    return hash_fold(hash_fold(hash_fold(name_crc, field_crc), (uint32_t)bits), (uint32_t)(bits >> 32));
}

static inline uint32_t index_term(uint32_t name_crc, const void *description, size_t size) {
    return hash_fold(hash_fold(name_crc, 1), crc_of(description, size));
}

static inline uint32_t block_term(int32_t x, int32_t y, int32_t z, uint32_t sum) {
    return hash_mix(sum * (hash_fold(hash_fold((uint32_t)x, (uint32_t)y), (uint32_t)z) | 1));
}
