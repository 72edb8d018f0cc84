// A device's slots and the items in them. A thing has its prefab's slots, or its type's if that prefab has none.
#pragma once

#include "common/world/world.h"

SlotClass slot_class_of(const ThingType *type, const PrefabInfo *prefab, uint32_t slot); // SLOT_NONE past the last
uint32_t slot_count_of(const ThingType *type, const PrefabInfo *prefab);

static inline bool thing_has_slot(const Thing *thing, uint32_t slot) {
    return slot_class_of(thing->type, thing->prefab_info, slot) != SLOT_NONE;
}

// NULL if the slot is empty. A device may change the item's values, and then calls thing_changed.
static inline Item *slot_item(const Thing *thing, uint32_t slot) {
    return thing->holdings && slot < thing->holdings->items.count ? thing->holdings->items.items[slot] : NULL;
}

// Takes over `item`. Whatever was there leaves the world, with the gas in it.
void slot_insert(World *world, Thing *thing, uint32_t slot, Item *item);
void slot_empty(World *world, Thing *thing, uint32_t slot);

// The prefab of what is in the slot, a chip included; NULL if it is empty.
const char *slot_occupant(const Thing *thing, uint32_t slot);

SpeciesSet slots_filtered_gases(const Thing *thing); // those that the filters in its slots are for

// As scripts do it. Both are false if there is no such slot, or it does not offer the field. An empty slot reads 0 and
// ignores a write.
bool slot_read(const World *world, const Thing *thing, uint32_t slot, SlotField field, double *value);
bool slot_write(World *world, Thing *thing, uint32_t slot, SlotField field, double value);

// As world files and commands do it: any value that does not follow from others.
bool item_set(Item *item, Field field, double value, Error *error);
bool slot_set(World *world, Thing *thing, uint32_t slot, Field field, double value, Error *error);
