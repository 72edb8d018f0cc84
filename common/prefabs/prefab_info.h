// Questions about a row of the table of prefabs.
#pragma once

#include "common/fields/field.h"
#include "common/prefabs/prefab_table.h"

const PrefabInfo *prefab_info_find(const char *name); // in any letter case; NULL for none, and for NULL

bool prefab_can_write(const PrefabInfo *prefab, Field field);
bool prefab_has_field(const PrefabInfo *prefab, Field field);

// How many numbers it keeps for `get` and `put`, apart from any chip's stack. 0 for none, and for NULL.
enum { MAX_MEMORY_SIZE = 64 };
uint32_t prefab_memory_size(const PrefabInfo *prefab);

uint32_t prefab_slot_count(const PrefabInfo *prefab);
SlotClass prefab_slot_class(const PrefabInfo *prefab, uint32_t slot); // SLOT_NONE past the last
