// Finding deeds by user, target and time, for the method `history` and for `atmosd replay --history`.
#pragma once

#include "common/base/bounds.h"
#include "common/base/text.h"
#include "server/storage/deeds.h"

#include <stdatomic.h>

enum { MAX_SEARCHED_TARGET_BYTES = 2 * MAX_NAME_BYTES };

typedef struct {
    char user[MAX_NAME_BYTES + 1], target[MAX_SEARCHED_TARGET_BYTES + 1]; // empty for any
    int64_t since, until;                                                 // seconds since 1970, inclusive
    CommandId before;                                                     // all zeros for none
    int64_t limit;
    atomic_bool is_cancelled; // another thread may set it, to end the search early
} DeedSearch;

// Reads the options of `history`, which may be NULL or nil.
bool deed_search_from_value(const Value *options, DeedSearch *search, Error *error);

// Appends a msgpack list of the latest deeds that match, oldest first. `end` may be NULL.
bool deed_search_run(Database *database, DeedSearch *search, const JournalEnd *end, Text *found, Error *error);
