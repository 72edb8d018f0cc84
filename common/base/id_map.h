// A hash map from 64-bit keys to 32-bit ids. All zeros is empty. It cannot be iterated, so that no result can
// depend on the order of hashes.
#pragma once

#include <stdint.h>

#define NO_ID UINT32_MAX

typedef struct {
    uint64_t key;
    uint32_t id_plus_one; // 0 in a free entry
} IdMapEntry;

typedef struct {
    IdMapEntry *entries;
    uint32_t count, capacity;
} IdMap;

uint32_t id_map_get(const IdMap *map, uint64_t key); // NO_ID when absent
void id_map_put(IdMap *map, uint64_t key, uint32_t id);
void id_map_remove(IdMap *map, uint64_t key);
void id_map_free(IdMap *map);
