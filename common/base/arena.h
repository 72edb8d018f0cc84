// Many small allocations that are released together. All zeros is empty.
#pragma once

#include <stddef.h>

typedef struct {
    struct ArenaChunk *chunk;
    size_t used;
} Arena;

__attribute__((returns_nonnull)) void *arena_allocate(Arena *arena, size_t size); // 8-byte aligned, not cleared
char *arena_copy_string(Arena *arena, const char *bytes, size_t length);          // adds the NUL
void arena_clear(Arena *arena); // forgets every allocation and keeps one chunk for reuse
void arena_free(Arena *arena);
