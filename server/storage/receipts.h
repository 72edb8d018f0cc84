// What `once` remembers: for each user's key of the last ONCE_WINDOW_S, the command that came with it and its outcome.
// They are kept only in memory. The journal holds each key with its command, and a start reads them back from there.
#pragma once

#include "server/storage/deeds.h"

typedef struct Receipt Receipt;

// All zeros is empty, and receipts_load makes it ready.
typedef struct {
    LIST(Receipt) all;     // oldest first
    uint32_t dropped;      // how many at the front of `all` have expired
    uint64_t first_serial; // of the first item of `all`; each later one has the next
    uint32_t *chains;      // by the hash of the user and the key: the link to the newest receipt
    uint32_t chain_count;  // 0 or a power of two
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

// For a key that is new. The receipt is pending until it is settled, by the serial that this returns.
uint64_t receipts_add(Receipts *receipts, const BatchEntry *entry);

// `error` is NULL on success. If the disk was at fault the key is new again, as nothing was applied.
void receipts_settle(Receipts *receipts, uint64_t serial, const Error *error);

// The time from which the journal's rows must be kept, for the keys in them. INT64_MAX if none need be.
int64_t receipts_needed_since(const Receipts *receipts);
