#include "common/base/dense_pool.h"

#include <assert.h>

bool dense_pool_add(DensePool *pool, uint32_t item, uint32_t *slot) {
    if (*slot != NO_ID) {
        pool->refused++;
        return false;
    }
    *slot = pool->members.count;
    list_push(&pool->members, item);
    return true;
}

uint32_t dense_pool_remove(DensePool *pool, uint32_t *slot) {
    const uint32_t gap = *slot;
    if (gap == NO_ID) return NO_ID;
    *slot = NO_ID;
    assert(gap < pool->members.count);
    pool->members.count--;
    if (gap == pool->members.count) return NO_ID;
    pool->members.items[gap] = pool->members.items[pool->members.count];
    return pool->members.items[gap];
}
