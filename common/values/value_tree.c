#include "common/values/value_tree.h"

#include <assert.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

static void append(Collection *collection, Value item) {
    if (collection->used == collection->capacity) {
        collection->capacity = collection->capacity ? 2 * collection->capacity : FIRST_CAPACITY;
        Value *items = arena_allocate(collection->arena, collection->capacity * sizeof *items);
        if (collection->used) memcpy(items, collection->items, collection->used * sizeof *items);
        collection->items = items;
        collection->value.items = items;
    }
    collection->items[collection->used++] = item;
}

void collection_add(Collection *list, Value item) {
    assert(list->value.kind == VALUE_LIST);
    append(list, item);
    list->value.count++;
}

void collection_put(Collection *map, const char *key, Value value) {
    assert(map->value.kind == VALUE_MAP);
    append(map, value_of_text(key));
    append(map, value);
    map->value.count++;
}

void collection_put_text(Collection *map, const char *key, const char *text) {
    if (text) collection_put(map, key, value_of_text(text));
}

void collection_put_filled(Collection *map, const char *key, const Collection *inner) {
    if (inner->value.count) collection_put(map, key, inner->value);
}

Value value_of_coord(Coord at, Arena *arena) {
    Collection list = list_in(arena);
    collection_add(&list, value_of_number(at.x));
    collection_add(&list, value_of_number(at.y));
    collection_add(&list, value_of_number(at.z));
    return list.value;
}
