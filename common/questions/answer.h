// A question to `why` while it is being answered.
#pragma once

#include "common/questions/carried.h"
#include "common/questions/why.h"

typedef struct {
    World *world;
    Arena *arena;
    Measure measure;
    Why *why;
    Text text; // becomes why->text
} Answer;

// Moves the text into the arena, and leaves it empty.
static inline const char *keep_text(Arena *arena, Text *text) {
    const char *copy = arena_copy_string(arena, text->count ? text->items : "", text->count);
    text->count = 0;
    return copy;
}
