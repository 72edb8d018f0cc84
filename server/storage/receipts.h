// What `once` remembers: for each user's key of the last ONCE_WINDOW_S, the command that came with it and its outcome.
// They are kept only in memory. The journal holds each key with its command, and a start reads them back from there.
#pragma once

#include "common/base/id_map.h"
#include "server/storage/deeds.h"

typedef struct Receipt Receipt;

// All zeros is empty, and receipts_load makes it ready.
typedef struct {
    LIST(Receipt *) all;   // oldest first
    uint32_t dropped;      // at the front of `all`, which have been freed
    uint32_t first_serial; // of the first item of `all`; each later one has the next
    IdMap serials;         // by the hash of the user and the key
    uint64_t seed;         // random, so that nobody can make a key that clashes with someone else's
    int64_t newest_time;
} Receipts;

bool receipts_load(Receipts *receipts, Database *database, const JournalEnd *end, Error *error);
void receipts_free(Receipts *receipts);

typedef enum {
    KEY_NEW,      // the command may be submitted
    KEY_PENDING,  // the first command with this key has yet to be answered: ask again soon
    KEY_ACCEPTED, // it was applied
    KEY_REFUSED,  // it was refused, or this one must be; the error says why
} KeyState;

KeyState receipts_look_up(Receipts *receipts, const BatchEntry *entry, Error *error);

// For a key that is new. The receipt is pending until it is settled.
Receipt *receipts_add(Receipts *receipts, const BatchEntry *entry);

// `error` is NULL on success. If the disk was at fault the key is new again, as nothing was applied.
void receipt_settle(Receipt *receipt, const Error *error);

// The time from which the journal's rows must be kept, for the keys in them. INT64_MAX if none need be.
int64_t receipts_needed_since(const Receipts *receipts);
