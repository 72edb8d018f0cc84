#include "common/world/holdings.h"

#include "common/world/thing_type.h"

#include <assert.h>

Item *item_create(const char *prefab) {
    Item *item = allocate_zeroed(1, sizeof *item);
    const ItemInfo info = item_info_find(prefab);
    item->info = info;
    item->prefab = copy_string(info.name ? info.name : prefab);
    double *values = item->values;
    values[SLOT_FIELD_PrefabHash] = game_hash(item->prefab);
    values[SLOT_FIELD_Class] = slot_classes[info.slot_class].game_number;
    values[SLOT_FIELD_SortingClass] = info.sorting_class;
    values[SLOT_FIELD_Quantity] = info.catches ? info.most_quantity : 1;
    values[SLOT_FIELD_MaxQuantity] = info.most_quantity;
    values[SLOT_FIELD_Charge] = info.capacity_j;
    values[SLOT_FIELD_Volume] = info.volume_l;
    values[SLOT_FIELD_FilterType] = info.gas_type;
    return item;
}

void item_free(Item *item) {
    if (item) free(item->prefab);
    free(item);
}

static Holdings *made(Holdings **holdings) {
    if (!*holdings) *holdings = allocate_zeroed(1, sizeof(Holdings));
    return *holdings;
}

void holdings_put_item(Holdings **holdings, uint32_t slot, Item *item) {
    Holdings *held = made(holdings);
    while (held->items.count <= slot) list_push(&held->items, NULL);
    item_free(held->items.items[slot]);
    held->items.items[slot] = item;
}

Reagent *holdings_reagent(const Holdings *holdings, int32_t hash) {
    for (uint32_t i = 0; holdings && i < holdings->reagents.count; i++)
        if (holdings->reagents.items[i].hash == hash) return &holdings->reagents.items[i];
    return NULL;
}

void holdings_put_reagent(Holdings **holdings, int32_t hash, ReagentMode mode, double amount) {
    assert((int)mode < REAGENT_AMOUNTS);
    Holdings *held = made(holdings);
    if (!holdings_reagent(held, hash)) list_push(&held->reagents, (Reagent){.hash = hash});
    holdings_reagent(held, hash)->amounts[mode] = amount;
}

FieldValue *holdings_field(const Holdings *holdings, Field field) {
    for (uint32_t i = 0; holdings && i < holdings->fields.count; i++)
        if (holdings->fields.items[i].field == field) return &holdings->fields.items[i];
    return NULL;
}

void holdings_put_field(Holdings **holdings, Field field, double value) {
    Holdings *held = made(holdings);
    FieldValue *known = holdings_field(held, field);
    if (known)
        known->value = value;
    else
        list_push(&held->fields, (FieldValue){field, value});
}

void holdings_put_memory(Holdings **holdings, uint32_t address, double value) {
    Holdings *held = made(holdings);
    while (held->memory.count <= address) list_push(&held->memory, 0);
    held->memory.items[address] = value;
}

void holdings_free(Holdings *holdings) {
    if (!holdings) return;
    for (uint32_t slot = 0; slot < holdings->items.count; slot++) item_free(holdings->items.items[slot]);
    list_free(&holdings->items);
    list_free(&holdings->reagents);
    list_free(&holdings->fields);
    list_free(&holdings->memory);
    free(holdings);
}
