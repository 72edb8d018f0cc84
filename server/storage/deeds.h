// A deed is a command that the journal holds, with who sent it, when, and how it ended.
#pragma once

#include "server/storage/batch.h"
#include "server/storage/database.h"

#include <msgpack.h>

typedef struct {
    CommandId id;
    uint64_t tick;
    int64_t unix_time;
    BatchEntry entry;
    StoredOutcome outcome;
    ByteReader refusal; // the code's word and the message, each as a blob, if it was refused
} Deed;

void deed_take_outcome(Deed *deed, ByteReader *outcomes); // the next of a row's

// {id, tick, time, user, command, arguments, outcome}, and `message` for a refusal.
void deed_pack(msgpack_packer *packer, const Deed *deed);

// Whether its first argument is `target`, or a field or a part of it, or is a thing of that name.
bool deed_concerns(const Deed *deed, const char *target);

// The last row of a running server's journal, whose outcomes no later row holds yet.
typedef struct {
    int64_t row;
    Bytes outcomes;
} JournalEnd;

typedef struct {
    const JournalEnd *end; // NULL to go by the file alone
    int64_t last_row;      // where to begin; 0 for the end
    void *context;
    bool (*goes_on)(void *context, int64_t unix_time); // asked at each row with commands, and now and then between
    bool (*visit)(void *context, const Deed *deed);    // the deed lasts until it returns; false ends the walk
} DeedWalk;

// Walks backwards from the newest, passing over rows whose checksums are wrong. No transaction lasts for more than a
// few rows, so it can run beside a server.
bool deeds_walk(Database *database, const DeedWalk *walk, Error *error);
