// Allocation. Limits bound what input can ask for, so running out of memory ends the process.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

__attribute__((returns_nonnull)) void *allocate_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *reallocate(void *memory, size_t count, size_t size);
char *copy_string(const char *text); // NULL for NULL

// Memory that starts on a cache line and keeps its first `kept` bytes when it grows. New bytes are not cleared,
// so pages that are never used cost nothing.
__attribute__((returns_nonnull)) void *reallocate_aligned(void *memory, size_t kept, size_t size);
void free_aligned(void *memory);

// A growing array. All zeros is empty. Pushing may move the items.
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }
typedef LIST(uint32_t) IdList;

__attribute__((returns_nonnull)) void *list_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size);

#define list_reserve(list, wanted)                                                                                     \
    ((size_t)(wanted) > (list)->capacity ? (void)((list)->items = list_grow((list)->items, &(list)->capacity, wanted,  \
                                                                            sizeof(__typeof__(*(list)->items))))       \
                                         : (void)0)
#define list_push(list, ...)                                                                                           \
    (list_reserve(list, (list)->count + 1U), (void)((list)->items[(list)->count++] = __VA_ARGS__))
#define list_free(list) (free((list)->items), (list)->items = NULL, (void)((list)->count = (list)->capacity = 0))

// Runs its body with `bit` as the number of each set bit of `mask`, lowest first.
#define FOR_EACH_BIT(bit, mask)                                                                                        \
    for (uint64_t bit##_rest = (mask), bit = 0; bit##_rest && (bit = (uint64_t)__builtin_ctzll(bit##_rest), 1);        \
         bit##_rest &= bit##_rest - 1)
