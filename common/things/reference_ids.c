// Automatic ids count up from 1, and step over the explicit ones that they meet, in use or retired. The count never
// jumps, so however large an explicit id is, it uses up only itself.
#include "common/things/reference_ids.h"

// Also forgets the id, which the count will not meet again.
static bool take_if_retired(Things *things, int64_t id) {
    ReferenceIdList *retired = &things->retired_ids;
    if (!retired->count || retired->items[retired->count - 1] != id) return false;
    retired->count--;
    return true;
}

int64_t reference_id_next(Things *things) {
    retired_ids_merge(things);
    do things->last_reference_id++;
    while (take_if_retired(things, things->last_reference_id) ||
           thing_by_reference_id(things, things->last_reference_id));
    return things->last_reference_id;
}

void reference_id_retire(Things *things, int64_t id) {
    if (things->reuses_ids) return;
    if (id > things->last_reference_id) list_push(&things->newly_retired_ids, id);
}

static int compare_falling(const void *a, const void *b) {
    return (*(const int64_t *)a < *(const int64_t *)b) - (*(const int64_t *)a > *(const int64_t *)b);
}

ReferenceIdList retired_ids_merged(const Things *things) {
    const ReferenceIdList *old = &things->retired_ids;
    ReferenceIdList fresh = {0}, merged = {0};
    for (uint32_t i = 0; i < things->newly_retired_ids.count; i++)
        list_push(&fresh, things->newly_retired_ids.items[i]);
    if (fresh.count) qsort(fresh.items, fresh.count, sizeof *fresh.items, compare_falling);
    for (uint32_t old_at = 0, fresh_at = 0; old_at < old->count || fresh_at < fresh.count;) {
        const bool takes_old =
            fresh_at == fresh.count || (old_at < old->count && old->items[old_at] > fresh.items[fresh_at]);
        const int64_t id = takes_old ? old->items[old_at++] : fresh.items[fresh_at++];
        if (!merged.count || merged.items[merged.count - 1] != id) list_push(&merged, id);
    }
    list_free(&fresh);
    return merged;
}

void retired_ids_merge(Things *things) {
    if (!things->newly_retired_ids.count) return;
    const ReferenceIdList merged = retired_ids_merged(things);
    list_free(&things->retired_ids);
    things->retired_ids = merged;
    things->newly_retired_ids.count = 0;
}
