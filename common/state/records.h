// A world's exact state as records. Its hash is the sum of its records' hashes, and a save is the records in order
// of kind, though rooms and cells may come either way round.
// No record holds a number that depends on where something is in memory.
// Each kind's writer stands beside its reader, in the file that the comments below name.
#pragma once

#include "common/base/bytes.h"
#include "common/world/world.h"

// Saved worlds carry these numbers.
typedef enum {
    RECORD_WORLD = 1, // world_records.c
    RECORD_GEOMETRY,  // grid_records.c; one for each block that has any
    RECORD_CELLS,     // the same
    RECORD_ROOM,
    RECORD_INDOORS_SEEDS,
    RECORD_PIPE, // world_records.c
    RECORD_CABLE,
    RECORD_ROCKET,
    RECORD_THING, // thing_records.c
    RECORD_BOOKS, // book_records.c; from here on they are saved but not hashed
    RECORD_FLOWS,
    RECORD_LAST_TICK_FLOWS,
    RECORD_END,
} RecordKind;

typedef struct {
    const World *world;
    Bytes *out;
    bool saving;             // rather than only hashing
    uint32_t hashed_end;     // a writer sets this if what it goes on to write is not to be hashed
    const char *last_source; // of the housing that was saved last, as many hold the same script
} RecordWriter;

uint32_t record_count(const World *world, RecordKind kind);

// Appends a record and returns its hash. Appends nothing and returns 0 for an empty block or a free slot.
uint64_t put_record(RecordWriter *writer, RecordKind kind, uint32_t index);

struct Restorer {
    World *world; // NULL until the first record
    ByteReader in;
    RecordKind kind; // the least that may come next
    Error cause;     // room for a problem's text
    uint32_t cable_count;
    uint64_t room_cells, mounted_things; // that the geometry promises, and that are yet to come
    IdMap by_serial;
    const char *last_source;
};
typedef struct Restorer Restorer;

// A writer returns false if it has nothing to write. A reader reports through `in`.
#define DECLARE_RECORD(name)                                                                                           \
    bool put_##name(RecordWriter *writer, uint32_t index);                                                             \
    void take_##name(Restorer *restorer)
DECLARE_RECORD(world);
DECLARE_RECORD(geometry);
DECLARE_RECORD(cells);
DECLARE_RECORD(room);
DECLARE_RECORD(indoors_seeds);
DECLARE_RECORD(pipe);
DECLARE_RECORD(cable);
DECLARE_RECORD(rocket);
DECLARE_RECORD(thing);
DECLARE_RECORD(books);
DECLARE_RECORD(flows);
DECLARE_RECORD(last_tick_flows);
#undef DECLARE_RECORD

void take_record(Restorer *restorer);

enum { FLOWS_IN_A_RECORD = 1024 };

// Shared by the kinds.
void put_coord(Bytes *out, Coord at);
Place take_place(Restorer *restorer); // makes its block; NO_ID after a problem
double take_amount(ByteReader *in);   // finite
void put_contents(Bytes *out, const Atmospheres *atmospheres, AtmosphereId id);
void take_contents(ByteReader *in, Atmospheres *atmospheres, AtmosphereId id);
bool restorer_check(Restorer *restorer, bool holds); // on false, `cause` is the problem
bool restorer_check_name(Restorer *restorer, const char *name);
bool take_index(ByteReader *in, uint32_t expected);

// A thing that is gone gets a slot that is free.
ThingRef restorer_find_thing(const Restorer *restorer, uint32_t serial);
void restorer_link_things(Restorer *restorer); // once they are all there
