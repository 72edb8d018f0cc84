#include "common/base/memory.h"

#include <stdio.h>
#include <string.h>

enum { CACHE_LINE = 64 };

static void *or_abort(void *memory) {
    if (memory) return memory;
    fputs("out of memory\n", stderr);
    abort();
}

void *allocate_zeroed(size_t count, size_t size) { return or_abort(calloc(count ? count : 1, size)); }

void *reallocate(void *memory, size_t count, size_t size) {
    return or_abort(reallocarray(memory, count ? count : 1, size));
}

char *copy_string(const char *text) { return text ? or_abort(strdup(text)) : NULL; }

// Built on realloc, which moves a large array by remapping it and so never holds two copies.
// The byte before the aligned start gives the distance back to the allocation.
void *reallocate_aligned(void *memory, size_t kept, size_t size) {
    const uint8_t old_offset = memory ? ((uint8_t *)memory)[-1] : 0;
    uint8_t *base = reallocate(memory ? (uint8_t *)memory - old_offset : NULL, size + CACHE_LINE, 1);
    const uint8_t offset = (uint8_t)(CACHE_LINE - (uintptr_t)base % CACHE_LINE);
    if (memory && offset != old_offset) memmove(base + offset, base + old_offset, kept);
    base[offset - 1] = offset;
    return base + offset;
}

void free_aligned(void *memory) {
    if (memory) free((uint8_t *)memory - ((uint8_t *)memory)[-1]);
}

void *list_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size) {
    if (wanted > UINT32_MAX) return or_abort(NULL);
    const size_t grown = *capacity + (size_t)*capacity / 2 + 4;
    *capacity = (uint32_t)(grown > wanted && grown <= UINT32_MAX ? grown : wanted);
    return reallocate(items, *capacity, item_size);
}
