// Making Values. Texts are borrowed, and lists and maps live in an arena.
#pragma once

#include "common/values/values.h"

static inline Value value_of_number(double number) { return (Value){.kind = VALUE_NUMBER, .number = number}; }
static inline Value value_of_boolean(bool boolean) { return (Value){.kind = VALUE_BOOL, .boolean = boolean}; }
Value value_of_coord(Coord at, Arena *arena);

// A list or a map that is being filled. Its `value` is whole after each addition.
typedef struct {
    Value value;
    Arena *arena;
    Value *items;
    uint32_t used, capacity;
} Collection;

static inline Collection list_in(Arena *arena) { return (Collection){.value.kind = VALUE_LIST, .arena = arena}; }
static inline Collection map_in(Arena *arena) { return (Collection){.value.kind = VALUE_MAP, .arena = arena}; }

void collection_add(Collection *list, Value item);
void collection_put(Collection *map, const char *key, Value value);

// Each of these leaves the key out if there is nothing to say: a NULL text, or an empty list or map.
void collection_put_text(Collection *map, const char *key, const char *text);
void collection_put_filled(Collection *map, const char *key, const Collection *inner);

static inline void collection_put_number(Collection *map, const char *key, double number) {
    collection_put(map, key, value_of_number(number));
}
