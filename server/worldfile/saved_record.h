// The key `saved` of a world file gives members of a state record (common/state/format.h) by name. This file turns
// members into values and back, from the tables alone, so a new type or member needs nothing here.
#pragma once

#include "common/state/plain_members.h"
#include "common/values/value_tree.h"

// One record of one world: the world's own, a network's, a rocket's or a thing's.
typedef struct {
    World *world;
    RecordKind kind;
    uint32_t index;
    const IdMap *by_serial; // the index of each thing; needed only of `wanted`, below
} RecordOf;

// Puts into `saved` each member in which `wanted` differs from `built`. Texts go into its arena. It leaves out
// atmospheres, scripts, and the serial numbers that only tell things apart.
void saved_record_compare(RecordOf wanted, RecordOf built, Collection *saved);

// The name to export a thing under; NULL for none. One that no target could lead to is lent a name, which its `saved`
// then takes away again.
const char *saved_thing_name(const Thing *thing, Arena *arena);

// Appends `record`, as put_record wrote it for `of`, with the members that `saved` gives in place of its own.
bool saved_record_patch(RecordOf of, ByteReader record, const Value *saved, Bytes *out, Error *error);

// The keys of `saved` that are applied to the world itself, by saved.c, and not to a record.
#define SAVED_TOTALS "totals"
#define SAVED_POOL_SLOT "pool_slot"
