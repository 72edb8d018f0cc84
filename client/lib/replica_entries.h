// A replica's `state` and `index`.
#pragma once

#include "client/atmos.h"
#include "common/base/id_map.h"
#include "common/base/memory.h"
#include "common/gas/gas.h"
#include "proto/rpc_value.h"

// All zeros is empty.
typedef struct {
    IdMap by_name, word_by_text;
    LIST(struct HeldEntry) entries;
    LIST(struct Word *) words; // the names of fields, kinds and types, each kept once
    IdList changed, unused;
    GasSpec planet;
    uint32_t hash;
} ReplicaEntries;

void replica_entries_free(ReplicaEntries *held); // and leaves it empty

// Forgets what the last frame changed and removed.
void replica_entries_begin_frame(ReplicaEntries *held);

// False if the map is malformed.
bool replica_apply_state(ReplicaEntries *held, const msgpack_object *state, uint64_t seq);
bool replica_apply_index(ReplicaEntries *held, const msgpack_object *index);

// NULL if that entry is not in `state`, unless the last frame took it out and `even_if_gone`.
const AtmosEntry *replica_entry(const ReplicaEntries *held, uint32_t id, bool even_if_gone);
uint32_t replica_entry_id(const ReplicaEntries *held, const char *name, size_t length); // NO_ID for none
