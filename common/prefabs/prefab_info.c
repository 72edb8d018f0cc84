#include "common/prefabs/prefab_info.h"

#include <stdlib.h>
#include <strings.h>

static int compare_with_row(const void *name, const void *row) {
    return strcasecmp(name, ((const PrefabInfo *)row)->name);
}

const PrefabInfo *prefab_info_find(const char *name) {
    return name ? bsearch(name, prefab_table, prefab_count, sizeof *prefab_table, compare_with_row) : NULL;
}

static bool is_listed(const uint16_t *fields, Field field) {
    for (; fields && *fields; fields++)
        if (*fields == field) return true;
    return false;
}

bool prefab_can_write(const PrefabInfo *prefab, Field field) { return is_listed(prefab->writable, field); }

bool prefab_has_field(const PrefabInfo *prefab, Field field) {
    const FieldInfo *info = &field_table[field];
    if (info->reading != READING_NONE && prefab->readings >> info->port & 1) return true;
    if (field == FIELD_PrefabHash || field == FIELD_NameHash || field == FIELD_ReferenceId) return true;
    if ((field == FIELD_Power || field == FIELD_RequiredPower) && prefab->flags & PREFAB_POWERED) return true;
    return is_listed(prefab->writable, field) || is_listed(prefab->read_only, field);
}

// The table says which prefabs have memory, but not how much: these sizes are our own.
uint32_t prefab_memory_size(const PrefabInfo *prefab) {
    enum { SORTER_MEMORY_SIZE = 32 };
    if (!prefab || !is_listed(prefab->read_only, FIELD_StackSize)) return 0;
    return strcasecmp(prefab->name, "StructureLogicSorter") == 0 ? SORTER_MEMORY_SIZE : MAX_MEMORY_SIZE;
}

uint32_t prefab_slot_count(const PrefabInfo *prefab) {
    uint32_t count = 0;
    for (int run = 0; run < MAX_SLOT_RUNS; run++) count += prefab->slots[run].count;
    return count;
}

SlotClass prefab_slot_class(const PrefabInfo *prefab, uint32_t slot) {
    for (int run = 0; run < MAX_SLOT_RUNS; run++) {
        if (slot < prefab->slots[run].count) return (SlotClass)prefab->slots[run].slot_class;
        slot -= prefab->slots[run].count;
    }
    return SLOT_NONE;
}
