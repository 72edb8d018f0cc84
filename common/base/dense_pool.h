// The game's dense pool: a packed array in which each item remembers its own slot.
#pragma once

#include "common/base/id_map.h"
#include "common/base/memory.h"

#include <stdbool.h>

typedef struct {
    IdList members;
    uint64_t refused; // registrations of an item that was already a member
} DensePool;

// `slot` is the item's own record of its place, NO_ID while it is outside. A member refuses, and nothing changes.
bool dense_pool_add(DensePool *pool, uint32_t item, uint32_t *slot);

// Moves the last item into the gap and returns it, for the caller to give it the old value of `slot`.
// Returns NO_ID when nothing moved.
uint32_t dense_pool_remove(DensePool *pool, uint32_t *slot);
