#include "server/worldfile/loader.h"

#include "common/values/value_tree.h"

const Value *take_saved(Loader *loader, Value *item) {
    const Value *saved = item->kind == VALUE_MAP ? value_member(item, "saved") : NULL;
    if (!saved) return NULL;
    // A copy, as an alias may share the items.
    Value *items = arena_allocate(&loader->item_arena, 2 * sizeof(Value) * item->count);
    const size_t before = (size_t)(saved - 1 - item->items);
    memcpy(items, item->items, before * sizeof(Value));
    memcpy(items + before, saved + 1, (2 * (size_t)item->count - before - 2) * sizeof(Value));
    item->items = items;
    item->count--;
    return saved;
}
