// The hash is a sum over records. Each record's hash is cached, and only those in the change logs are worked out again.
#include "common/state/hash.h"

#include "common/state/records.h"
#include "common/things/reference_ids.h"

static const struct {
    RecordKind record;
    ChangeKind change;
} cached[] = {
    {RECORD_GEOMETRY, CHANGED_GEOMETRY}, {RECORD_CELLS, CHANGED_GAS},     {RECORD_PIPE, CHANGED_PIPE},
    {RECORD_CABLE, CHANGED_CABLE},       {RECORD_ROCKET, CHANGED_ROCKET}, {RECORD_THING, CHANGED_THING},
};

typedef struct HashCache {
    uint64_t sum; // of `hashes`, and of the rooms, which never change
    size_t starts[COUNT_OF(cached) + 1];
    uint64_t hashes[]; // by kind, then by index
} HashCache;

static uint64_t hash_record(RecordWriter *writer, RecordKind kind, uint32_t index) {
    writer->out->count = 0;
    return put_record(writer, kind, index);
}

static uint64_t hash_kind(RecordWriter *writer, RecordKind kind) {
    uint64_t sum = 0;
    for (uint32_t index = 0, count = record_count(writer->world, kind); index < count; index++)
        sum += hash_record(writer, kind, index);
    return sum;
}

static size_t capacity_for(const HashCache *cache, size_t kind) {
    return cache->starts[kind + 1] - cache->starts[kind];
}

static HashCache *grown(HashCache *old, const World *world) {
    bool fits = old;
    for (size_t kind = 0; fits && kind < COUNT_OF(cached); kind++)
        fits = record_count(world, cached[kind].record) <= capacity_for(old, kind);
    if (fits) return old;

    HashCache head = {.sum = old ? old->sum : 0};
    for (size_t kind = 0; kind < COUNT_OF(cached); kind++) {
        const size_t count = record_count(world, cached[kind].record);
        head.starts[kind + 1] = head.starts[kind] + count + count / 4 + 16;
    }
    HashCache *cache = allocate_zeroed(1, sizeof head + head.starts[COUNT_OF(cached)] * sizeof(uint64_t));
    *cache = head;
    for (size_t kind = 0; old && kind < COUNT_OF(cached); kind++)
        memcpy(cache->hashes + cache->starts[kind], old->hashes + old->starts[kind],
               capacity_for(old, kind) * sizeof(uint64_t));
    free(old);
    return cache;
}

uint64_t world_hash(World *world) {
    retired_ids_merge(&world->things); // or each later hash would sort them again
    Bytes scratch = {0};
    RecordWriter writer = {.world = world, .out = &scratch};
    const uint64_t rooms = world->hash_cache ? 0 : hash_kind(&writer, RECORD_ROOM);
    world->hash_cache = grown(world->hash_cache, world);
    HashCache *cache = world->hash_cache;
    cache->sum += rooms;
    for (size_t kind = 0; kind < COUNT_OF(cached); kind++) {
        const IdList changed = world_take_changes(world, READER_HASH, cached[kind].change);
        for (uint32_t i = 0; i < changed.count; i++) {
            uint64_t *hash = &cache->hashes[cache->starts[kind] + changed.items[i]];
            cache->sum -= *hash;
            *hash = hash_record(&writer, cached[kind].record, changed.items[i]);
            cache->sum += *hash;
        }
    }
    const uint64_t sum = cache->sum + hash_kind(&writer, RECORD_WORLD) + hash_kind(&writer, RECORD_INDOORS_SEEDS);
    list_free(&scratch);
    return sum;
}

uint64_t world_hash_afresh(const World *world) {
    Bytes scratch = {0};
    RecordWriter writer = {.world = world, .out = &scratch};
    uint64_t sum = 0;
    for (RecordKind kind = RECORD_WORLD; kind < RECORD_BOOKS; kind++) sum += hash_kind(&writer, kind);
    list_free(&scratch);
    return sum;
}
