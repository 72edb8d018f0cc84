#include "common/base/arena.h"

#include "common/base/memory.h"

#include <string.h>

enum { FIRST_CHUNK_BYTES = 512, LARGEST_CHUNK_BYTES = 1 << 20 };

typedef struct ArenaChunk {
    struct ArenaChunk *previous;
    size_t size;
    char bytes[];
} ArenaChunk;

void *arena_allocate(Arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (!arena->chunk || size > arena->chunk->size - arena->used) {
        size_t chunk_size = arena->chunk ? arena->chunk->size * 2 : FIRST_CHUNK_BYTES;
        if (chunk_size > LARGEST_CHUNK_BYTES) chunk_size = LARGEST_CHUNK_BYTES;
        if (chunk_size < size) chunk_size = size;
        ArenaChunk *chunk = reallocate(NULL, sizeof *chunk + chunk_size, 1);
        chunk->previous = arena->chunk;
        chunk->size = chunk_size;
        *arena = (Arena){chunk, 0};
    }
    arena->used += size;
    return arena->chunk->bytes + arena->used - size;
}

char *arena_copy_string(Arena *arena, const char *bytes, size_t length) {
    char *copy = arena_allocate(arena, length + 1);
    if (length) memcpy(copy, bytes, length);
    copy[length] = '\0';
    return copy;
}

void arena_clear(Arena *arena) {
    arena->used = 0;
    while (arena->chunk && arena->chunk->previous) {
        ArenaChunk *older = arena->chunk->previous;
        arena->chunk->previous = older->previous;
        free(older);
    }
}

void arena_free(Arena *arena) {
    arena_clear(arena);
    free(arena->chunk);
    arena->chunk = NULL;
}
