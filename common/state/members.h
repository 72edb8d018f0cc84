// The plain members of a world, its networks and its things that are state, and the bounds of each.
// One table serves hashing, saving and restoring.
#pragma once

#include "common/base/bytes.h"

typedef struct MemberTable MemberTable;

extern const MemberTable world_members, books_members, pipe_members, cable_members, rocket_members, thing_members;

void put_members(Bytes *out, const MemberTable *table, const void *owner);

// Sets every member in the table. Texts are for `owner` to free, after a problem too.
void take_members(ByteReader *in, const MemberTable *table, void *owner);
