// Automatic ids count up from 1, and step over the explicit ones that they meet, in use or retired. The count never
// jumps, so however large an explicit id is, it uses up only itself.
#include "common/things/reference_ids.h"

#include <string.h>

// Also forgets the id, which the count will not meet again.
static bool take_if_retired(Things *things, int64_t id) {
    ReferenceIdList *retired = &things->retired_ids;
    if (!retired->count || retired->items[retired->count - 1] != id) return false;
    retired->count--;
    return true;
}

int64_t reference_id_next(Things *things) {
    do things->last_reference_id++;
    while (take_if_retired(things, things->last_reference_id) ||
           thing_by_reference_id(things, things->last_reference_id));
    return things->last_reference_id;
}

void reference_id_retire(Things *things, int64_t id) {
    if (id <= things->last_reference_id) return;
    ReferenceIdList *retired = &things->retired_ids;
    uint32_t low = 0, high = retired->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (retired->items[middle] == id) return;
        if (retired->items[middle] > id)
            low = middle + 1;
        else
            high = middle;
    }
    list_push(retired, 0);
    memmove(retired->items + low + 1, retired->items + low, (retired->count - 1 - low) * sizeof *retired->items);
    retired->items[low] = id;
}
