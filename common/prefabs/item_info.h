// What is known of the items that devices use. The game has many more, and a slot takes those by name alone.
#pragma once

#include "common/base/text.h"
#include "common/gas/species.h"
#include "common/prefabs/slot_kinds.h"

typedef struct {
    const char *name;     // as the game spells it; NULL for an item that is not in the table
    SlotClass slot_class; // SLOT_NONE likewise
    int sorting_class;    // the game's number
    double most_quantity;
    double capacity_j;       // a battery cell's
    double volume_l;         // a canister's or a portable tank's
    SpeciesSet catches;      // a filter's gas, and its liquids
    uint32_t ticks_per_wear; // how many ticks of work cost a filter 1 of its Quantity
    uint32_t gas_type;       // a filter's FilterType
} ItemInfo;

ItemInfo item_info_find(const char *name); // in any letter case
void item_info_offer_names(SlotClass slot_class, Nearest *nearest);

const char *lasting_filter_for(Species gas); // the name of its longest-lived filter; NULL if there is none
