// What a client asks for with `subscribe`.
#pragma once

#include "common/base/coord.h"
#include "common/base/error.h"
#include "common/base/value.h"

enum { MAX_EVERY_TICKS = 1000000 };

typedef struct {
    bool cells, index;
    Coord from, to; // in blocks, inclusive; all zeros without `cells`
    uint32_t every;
    bool commands;
} Subscription;

// Reads the argument of `subscribe`, which may be NULL or nil.
bool subscription_from_value(const Value *options, Subscription *subscription, Error *error);
