// What the chips of one world share: compiled scripts, and indexes of devices for batches. None of it is state.
#pragma once

#include "common/ic10/batches.h"
#include "common/ic10/program.h"
#include "common/world/world.h"

typedef struct ChipCaches ChipCaches;

// The program for `source`, compiled only if no chip of this world has it yet. Its report says whether it loads.
Program *program_acquire(Things *things, const char *source);
void program_release(Program *program);

// The devices of one cable network that a batch names, by falling ReferenceId.
typedef struct {
    const ThingRef *devices;
    const uint32_t *next;
    uint32_t at;
} Matches;

// `name_hash` is NULL for any name. The matches are good until a device is spawned or removed.
Matches matches_find(World *world, uint32_t cable, int32_t prefab_hash, const int32_t *name_hash);

static inline Thing *matches_take(const World *world, Matches *matches) {
    if (matches->at == NO_ID) return NULL;
    Thing *device = thing_at(&world->things, matches->devices[matches->at].index);
    matches->at = matches->next[matches->at];
    return device;
}

// What a batch found or wrote, and when: see batches.c.
typedef struct {
    uint64_t key; // 0 for none
    uint64_t tick, edit_count;
    BatchTotals totals;
    double written;
} BatchMemo;

BatchMemo *batch_memo_slot(Things *things, uint64_t key); // where that key's memo belongs; it may hold another's

void chip_caches_free(ChipCaches *caches);
