// The plain members of a world, its ledger, its networks and its things that are state, and the bounds of each.
// One table for each serves hashing, saving and restoring.
#pragma once

#include "common/state/restorer.h"

typedef struct PlainTable PlainTable;

extern const PlainTable world_members, books_members, pipe_members, cable_members, rocket_members, thing_members;

void put_plain_members(Bytes *out, const PlainTable *table, const void *owner);

// How a member's value is written. A whole number is signed, an id is that plus one, and a serial names a thing.
typedef enum { PLAIN_FLAG, PLAIN_WHOLE, PLAIN_ID, PLAIN_SERIAL, PLAIN_NUMBER, PLAIN_REFERENCES, PLAIN_BYTES } PlainForm;

// Leaves the results alone if the table has no such tag. World files use the name, as a key of `saved`.
void plain_member_find(const PlainTable *table, unsigned tag, const char **name, PlainForm *form);

// Sets every member in the table. Texts are for `owner` to free, after a problem too.
void take_plain_members(Restorer *restorer, const PlainTable *table, void *owner);
