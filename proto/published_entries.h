// The server's one copy of `state` and `index`. Each field remembers the frame that last set it, so a delta can be
// made from any frame that is not too old.
#pragma once

#include "proto/describe.h"
#include "proto/packing.h"
#include "proto/recency.h"
#include "proto/stale_targets.h"

typedef struct {
    Pairs state, index;
} PackedEntries;

static inline void packed_entries_clear(PackedEntries *packed) {
    pairs_clear(&packed->state);
    pairs_clear(&packed->index);
}

static inline void packed_entries_free(PackedEntries *packed) {
    list_free(&packed->state.bytes);
    list_free(&packed->index.bytes);
}

// A snapshot is put together from pages of entries, each of which is packed again only after it has changed.
typedef struct {
    PackedEntries packed;
    bool is_current;
} EntryPage;

// All zeros is empty.
typedef struct {
    LIST(struct Entry) entries;
    LIST(EntryPage) pages;
    IdList of_target[PUBLISHED_KINDS], unused;
    IdMap by_name;
    Recency recency;
    StaleTargets stale;
    Bounds bounds;
    Text scratch;
    uint32_t field_crcs[FIELD_COUNT];
    uint32_t state_hash, index_hash;
    uint32_t removals; // since old ones were last forgotten
    uint64_t seq;
    uint64_t oldest_base, next_oldest_base; // a delta from before `oldest_base` would miss removals
    bool keeps_index;
} PublishedEntries;

void entries_free(PublishedEntries *published);

// From the next call to entries_take_changes on.
void entries_keep_index(PublishedEntries *published);

// Once for each `seq` at most.
void entries_take_changes(PublishedEntries *published, World *world, IdList changed_gas, uint64_t seq);

// Reads stale targets again, until it has spent `effort`: one for each, and more for a large room. Returns how many.
// What follows needs none to be left.
uint32_t entries_refresh(PublishedEntries *published, World *world, uint32_t effort);

void entries_pack_changes(const PublishedEntries *published, uint64_t since, PackedEntries *packed);
const PackedEntries *entries_page(PublishedEntries *published, uint32_t page);
