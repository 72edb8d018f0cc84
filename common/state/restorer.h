// What the readers of records share while a world is being restored.
#pragma once

#include "common/state/format.h"
#include "common/world/world.h"

// Readers report through `in`, which holds one member at a time and keeps the first problem.
typedef struct Restorer {
    World *world; // NULL until the first record
    ByteReader in;
    ByteReader members[MAX_TAGS]; // of the present record
    uint64_t unread[MAX_TAGS / 64];
    unsigned format;
    RecordKind kind; // the least that may come next
    Error cause;     // holds the text of a problem that is not static
    uint32_t cable_count;
    uint64_t room_cells, mounted_things; // that the geometry promises, and that are yet to come
    IdMap by_serial, kinds_by_name;
    const char *last_script;
} Restorer;

// Sorts the members of a record by tag; and, once its reader is done, checks that it has read every one.
void restorer_begin_record(Restorer *restorer, ByteReader record);
void restorer_end_record(Restorer *restorer);

// Makes `in` the value of a member, or empty if that is absent. Returns whether it is there, and all is well so far.
bool restorer_open(Restorer *restorer, unsigned tag);

bool restorer_check(Restorer *restorer, bool holds); // on false, `cause` is the problem
bool restorer_check_name(Restorer *restorer, const char *name);
void restorer_check_index(Restorer *restorer, uint32_t expected);

// All that is left of `in`, as valid UTF-8 for the caller to free. NULL after a problem.
char *restorer_take_text(Restorer *restorer, size_t most_bytes);

// The type of that name; THING_NONE, and a problem, if this release has none.
ThingKind restorer_find_type(Restorer *restorer, ByteReader name);

// A thing that is gone gets the first slot, which is kept free while restoring.
ThingRef restorer_find_thing(const Restorer *restorer, uint32_t serial);
