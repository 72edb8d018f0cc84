// What any device may hold beside its type's own struct: items in slots, reagents, memory, and the values of fields
// that its prefab has and its type does not simulate. Most things hold nothing, and have no Holdings.
#pragma once

#include "common/base/memory.h"
#include "common/fields/field.h"
#include "common/prefabs/item_info.h"

typedef struct {
    char *prefab;
    ItemInfo info;         // follows from `prefab`
    uint32_t worked_ticks; // a filter's, since it last wore
    bool never_wears;
    double values[SLOT_FIELD_COUNT]; // slot_read works out those that follow from others
} Item;

// The game's LogicReagentModes.
typedef enum { REAGENT_CONTENTS, REAGENT_REQUIRED, REAGENT_RECIPE, REAGENT_TOTAL_CONTENTS } ReagentMode;
enum { REAGENT_AMOUNTS = REAGENT_TOTAL_CONTENTS };

typedef struct {
    int32_t hash;
    double amounts[REAGENT_AMOUNTS];
} Reagent;

typedef struct {
    LIST(Item *) items; // by slot, as far as any was ever filled; NULL for an empty one
    LIST(Reagent) reagents;
    LIST(FieldValue) fields;
    LIST(double) memory; // as far as it was written; the rest is 0
} Holdings;

// A new item of that prefab: a full filter or cell, or one of anything else.
Item *item_create(const char *prefab);
void item_free(Item *item);

// Each makes the Holdings if there are none. The first frees the item that it displaces, and `item` may be NULL.
void holdings_put_item(Holdings **holdings, uint32_t slot, Item *item);
void holdings_put_reagent(Holdings **holdings, int32_t hash, ReagentMode mode, double amount);
void holdings_put_field(Holdings **holdings, Field field, double value);
void holdings_put_memory(Holdings **holdings, uint32_t address, double value);

// These take NULL for no Holdings, and give NULL for what is not held.
Reagent *holdings_reagent(const Holdings *holdings, int32_t hash);
FieldValue *holdings_field(const Holdings *holdings, Field field);
void holdings_free(Holdings *holdings);
