// Open addressing with linear probing. The capacity is a power of two, and at most three quarters of it is used.
#include "common/base/id_map.h"

#include "common/base/memory.h"
#include "common/base/random.h"

#include <assert.h>

static uint32_t home_of(const IdMap *map, uint64_t key) { return (uint32_t)scramble(key) & (map->capacity - 1); }

// The entry that holds `key`, or the free one where it belongs.
static IdMapEntry *find(const IdMap *map, uint64_t key) {
    uint32_t at = home_of(map, key);
    while (map->entries[at].id_plus_one && map->entries[at].key != key) at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

uint32_t id_map_get(const IdMap *map, uint64_t key) { return map->count ? find(map, key)->id_plus_one - 1 : NO_ID; }

static void grow(IdMap *map) {
    const IdMap old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 8;
    map->entries = allocate_zeroed(map->capacity, sizeof *map->entries);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].id_plus_one) *find(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

void id_map_put(IdMap *map, uint64_t key, uint32_t id) {
    assert(id != NO_ID); // it would read as a free entry
    if (map->count >= map->capacity / 4 * 3) grow(map);
    IdMapEntry *entry = find(map, key);
    map->count += !entry->id_plus_one;
    *entry = (IdMapEntry){key, id + 1};
}

void id_map_remove(IdMap *map, uint64_t key) {
    if (id_map_get(map, key) == NO_ID) return;
    const uint32_t mask = map->capacity - 1;
    uint32_t gap = (uint32_t)(find(map, key) - map->entries);
    // Later entries move back over the gap, so that no search stops short of them.
    for (uint32_t at = (gap + 1) & mask; map->entries[at].id_plus_one; at = (at + 1) & mask) {
        if (((at - home_of(map, map->entries[at].key)) & mask) < ((at - gap) & mask)) continue;
        map->entries[gap] = map->entries[at];
        gap = at;
    }
    map->entries[gap].id_plus_one = 0;
    map->count--;
}

void id_map_free(IdMap *map) {
    free(map->entries);
    *map = (IdMap){0};
}
