#include "common/things/holding_keys.h"

#include "common/prefabs/reagent_info.h"
#include "common/things/reagents.h"
#include "common/things/slots.h"
#include "common/values/field_spec.h"

#include <float.h>

enum { MAX_SLOTS = UINT8_MAX };

static bool check_fit(const Item *item, const ThingType *holder, SlotClass slot_class, Error *error) {
    const SlotClass own = item->info.slot_class;
    if (slot_class == SLOT_CHIP && type_holds_chip(holder))
        return failure(error, ERROR_BAD_REQUEST, "that slot is the chip's: give the %s a script", holder->name);
    if (slot_class == SLOT_ANY || own == slot_class) return true;
    if (own != SLOT_NONE)
        return failure(error, ERROR_BAD_REQUEST, "%s does not fit a slot of class %s", item->prefab,
                       slot_classes[slot_class].word);
    // A filter that is not known would catch nothing, and never say so.
    if (slot_class != SLOT_GAS_FILTER) return true;
    Nearest nearest = {.typed = item->prefab};
    item_info_offer_names(slot_class, &nearest);
    return failure(error, ERROR_BAD_REQUEST, "unknown filter \"%.80s\"%s", item->prefab, nearest_hint(&nearest));
}

static bool read_item_fields(const Value *map, Item *item, Error *error) {
    bool seen[FIELD_COUNT] = {0};
    for (size_t i = 0; map->kind == VALUE_MAP && i < map->count; i++) {
        const Value *key = &map->items[2 * i];
        Field field = FIELD_None; // which stands for `prefab`
        double value = 0;
        if (!value_is_word(key, "prefab") && !read_field_key(key, &field, error)) return false;
        if (seen[field]) return repeated_key(error, key);
        seen[field] = true;
        if (field == FIELD_None) continue;
        if (!read_field_value(key + 1, field, &value, error)) return false;
        if (!item_set(item, field, value, error)) return error_locate(error, key);
    }
    return true;
}

Item *read_item(const Value *value, const ThingType *holder, SlotClass slot_class, Error *error) {
    const Value *named = value->kind == VALUE_MAP ? value_member(value, "prefab") : value;
    const char *prefab = NULL;
    if (!require_key(named, value, "an item", "prefab", error) || !read_name(named, "an item", &prefab, error))
        return NULL;
    Item *item = item_create(prefab);
    const bool fits = check_fit(item, holder, slot_class, error) || error_locate(error, named);
    if (fits && read_item_fields(value, item, error)) return item;
    item_free(item);
    return NULL;
}

static const char *holder_name(const ThingSpec *spec) { return spec->prefab ? spec->prefab : spec->type->name; }

static bool read_slot(const KeyReading *reading, const PrefabInfo *prefab, uint32_t slot, const Value *value) {
    const ThingType *type = reading->spec->type;
    const SlotClass slot_class = slot_class_of(type, prefab, slot);
    if (slot_class == SLOT_NONE)
        return failure_at(reading->error, value, ERROR_BAD_REQUEST, "%.80s has no slot %u: it has %u, numbered from 0",
                          holder_name(reading->spec), slot, slot_count_of(type, prefab));
    if (value->kind == VALUE_NIL || value_is_word(value, "none")) return true;
    Item *item = read_item(value, type, slot_class, reading->error);
    if (!item) return false;
    if (reading->thing)
        slot_insert(reading->world, reading->thing, slot, item);
    else
        item_free(item);
    return true;
}

static bool read_slots(const KeyReading *reading, const PrefabInfo *prefab, const Value *slots) {
    Error *error = reading->error;
    if (slots->kind != VALUE_LIST && slots->kind != VALUE_MAP)
        return wrong_value(error, slots, "slots", "a list of items, or a map such as {0: ItemCoalOre}");
    bool seen[MAX_SLOTS + 1] = {0};
    for (size_t i = 0; i < slots->count; i++) {
        int64_t slot = (int64_t)i;
        const Value *item = &slots->items[i];
        if (slots->kind == VALUE_MAP) {
            const Value *key = &slots->items[2 * i];
            if (!read_whole(key, "a slot's number", 0, MAX_SLOTS, &slot, error)) return false;
            if (seen[slot]) return repeated_key(error, key);
            seen[slot] = true;
            item = key + 1;
        }
        if (!read_slot(reading, prefab, (uint32_t)slot, item)) return false;
    }
    return true;
}

static bool read_amounts(const KeyReading *reading, const ReagentInfo *reagent, const Value *value) {
    static const char *const keys[REAGENT_AMOUNTS] = {"Contents", "Required", "Recipe"};
    const Value *found[REAGENT_AMOUNTS] = {value};
    if (value->kind == VALUE_MAP && !read_keys(value, "a reagent", keys, REAGENT_AMOUNTS, found, reading->error))
        return false;
    for (int mode = 0; mode < REAGENT_AMOUNTS; mode++) {
        double amount = 0;
        if (!read_quantity(found[mode], reagent->name, UNIT_NONE, 0, DBL_MAX, &amount, reading->error)) return false;
        if (reading->thing)
            holdings_put_reagent(&reading->thing->holdings, game_hash(reagent->name), (ReagentMode)mode, amount);
    }
    return true;
}

static bool read_reagents(const KeyReading *reading, const PrefabInfo *prefab, const Value *map) {
    Error *error = reading->error;
    if (!prefab_holds_reagents(prefab))
        return failure_at(error, map, ERROR_BAD_REQUEST, "%.80s holds no reagents", holder_name(reading->spec));
    if (map->kind != VALUE_MAP) return wrong_value(error, map, "reagents", "a map such as {Iron: 25}");
    assert(reagent_count <= 64);
    uint64_t seen = 0;
    for (size_t i = 0; i < map->count; i++) {
        const Value *key = &map->items[2 * i];
        const ReagentInfo *reagent = NULL;
        if (!reagent_find(key->string, &reagent, error)) return error_locate(error, key);
        const uint64_t bit = 1ULL << (reagent - reagent_table);
        if (seen & bit) return repeated_key(error, key);
        seen |= bit;
        if (!read_amounts(reading, reagent, key + 1)) return false;
    }
    return true;
}

bool holding_keys_read(const KeyReading *reading) {
    const ThingSpec *spec = reading->spec;
    if (!spec->slots && !spec->reagents) return true;
    const PrefabInfo *prefab = type_prefab_info(spec->type, spec->prefab);
    return (!spec->slots || read_slots(reading, prefab, spec->slots)) &&
           (!spec->reagents || read_reagents(reading, prefab, spec->reagents));
}
