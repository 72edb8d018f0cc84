#include "server/import/items.h"

#include "common/things/slots.h"

#include <math.h>
#include <stdio.h>

enum { MOST_SLOTS = UINT8_MAX + 1, SLOT_NUMBER_BYTES = 12 };

static SlotClass class_of_slot(const Base *base, const Piece *holder, int slot) {
    const ThingType *type = type_of(holder);
    if (!type->registers || holder->is_extra || holder->kind == THING_PIPE || slot >= MOST_SLOTS) return SLOT_NONE;
    return slot_class_of(type, prefab_info_of(base, holder), (uint32_t)slot);
}

bool fits_its_slot(const Base *base, const Piece *holder, const SavedThing *item) {
    const SlotClass slot_class = class_of_slot(base, holder, item->slot);
    const char *prefab = prefab_name_of(base, item);
    if (slot_class == SLOT_NONE || slot_class == SLOT_CHIP || slot_class == SLOT_ENTITY || !name_is_valid(prefab))
        return false;
    const SlotClass own = item_info_find(prefab).slot_class;
    return slot_class == SLOT_ANY || own == slot_class || (own == SLOT_NONE && slot_class != SLOT_GAS_FILTER);
}

static Value value_of_item(const Base *base, const Piece *holder, uint32_t origin, Arena *arena) {
    const SavedThing *saved = &base->save.things.items[origin];
    const ItemInfo info = item_info_find(prefab_name_of(base, saved));
    const uint32_t atmosphere = base->origins[origin].atmosphere;
    Collection item = map_in(arena);
    collection_put_text(&item, "prefab", prefab_name_of(base, saved));
    if (saved_has(saved, SAVED_Quantity))
        collection_put_number(
            &item, "Quantity",
            fmin(fmax(saved_number(saved, SAVED_Quantity, 0), 0), info.catches ? info.most_quantity : INFINITY));
    if (info.capacity_j > 0)
        collection_put_number(&item, "Charge",
                              fmin(fmax(saved_number(saved, SAVED_PowerStored, 0), 0), info.capacity_j));
    if (type_of(holder)->vessel_is_item && atmosphere != NO_ID) {
        const double volume_l = kept_volume_l(&base->save.atmospheres.items[atmosphere]);
        if (volume_l != info.volume_l) collection_put_number(&item, "Volume", volume_l);
    }
    return item.value;
}

void put_slots(const Base *base, const Piece *holder, Collection *thing) {
    if (base->origins[holder->origin].first_child == NO_ID) return;
    Collection slots = map_in(thing->arena);
    bool is_taken[MOST_SLOTS] = {0};
    FOR_EACH_CHILD(child, base, holder->origin) {
        const SavedThing *item = &base->save.things.items[child];
        if (!fits_its_slot(base, holder, item) || is_taken[item->slot]) continue;
        is_taken[item->slot] = true;
        char *number = arena_allocate(thing->arena, SLOT_NUMBER_BYTES);
        snprintf(number, SLOT_NUMBER_BYTES, "%d", item->slot);
        collection_put(&slots, number, value_of_item(base, holder, child, thing->arena));
    }
    collection_put_filled(thing, "slots", &slots);
}
