// The plain members of a world, its ledger, its networks and its things that are state, and the bounds of each.
// One table for each serves hashing, saving and restoring.
#pragma once

#include "common/state/restorer.h"

typedef struct PlainTable PlainTable;

extern const PlainTable world_members, books_members, pipe_members, cable_members, rocket_members, thing_members;

void put_plain_members(Bytes *out, const PlainTable *table, const void *owner);

// Sets every member in the table. Texts are for `owner` to free, after a problem too.
void take_plain_members(Restorer *restorer, const PlainTable *table, void *owner);
