// Questions about a row of the table of prefabs.
#pragma once

#include "common/fields/field.h"
#include "common/prefabs/prefab_table.h"

const PrefabInfo *prefab_info_find(const char *name); // in any letter case; NULL for none, and for NULL

bool prefab_can_write(const PrefabInfo *prefab, Field field);
bool prefab_has_field(const PrefabInfo *prefab, Field field);

uint32_t prefab_slot_count(const PrefabInfo *prefab);
SlotClass prefab_slot_class(const PrefabInfo *prefab, uint32_t slot); // SLOT_NONE past the last
