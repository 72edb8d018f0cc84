// Four lists, each after its length. Fields and slot fields go by the game's numbers, and reagents by its hashes.
//
//     item:     slot, prefab, worked ticks, whether it never wears, the mask of its values that are not 0, and those
//     reagent:  hash, and its three amounts
//     field:    number, value
//     memory:   value
#include "common/state/holding_records.h"

#include "common/state/tagged.h"
#include "common/things/logic.h"
#include "common/things/slots.h"

enum { MAX_ENTRIES = 512 };

static void put_item(Bytes *out, const Item *item) {
    put_text(out, item->prefab);
    put_whole(out, item->worked_ticks);
    put_whole(out, item->never_wears);
    SlotFieldSet present = 0;
    for (int field = 0; field < SLOT_FIELD_COUNT; field++)
        present |= (SlotFieldSet)!is_same_number(item->values[field], 0) << field;
    put_whole(out, present);
    FOR_EACH_BIT (field, present) put_double(out, item->values[field]);
}

void put_holdings(Bytes *out, const Thing *thing) {
    const Holdings *held = thing->holdings;
    if (!held) return;
    uint32_t item_count = 0;
    for (uint32_t slot = 0; slot < held->items.count; slot++) item_count += held->items.items[slot] != NULL;
    if (!item_count && !held->reagents.count && !held->fields.count && !held->memory.count) return;

    const OpenValue value = member_begin(out, TAG_HOLDINGS, SHORT_VALUE);
    put_whole(out, item_count);
    for (uint32_t slot = 0; slot < held->items.count; slot++) {
        if (!held->items.items[slot]) continue;
        put_whole(out, slot);
        put_item(out, held->items.items[slot]);
    }
    put_whole(out, held->reagents.count);
    for (uint32_t i = 0; i < held->reagents.count; i++) {
        put_signed(out, held->reagents.items[i].hash);
        for (int mode = 0; mode < REAGENT_AMOUNTS; mode++) put_double(out, held->reagents.items[i].amounts[mode]);
    }
    put_whole(out, held->fields.count);
    for (uint32_t i = 0; i < held->fields.count; i++) {
        put_whole(out, held->fields.items[i].field);
        put_double(out, held->fields.items[i].value);
    }
    put_whole(out, held->memory.count);
    for (uint32_t i = 0; i < held->memory.count; i++) put_double(out, held->memory.items[i]);
    value_end(out, value);
}

static void take_item(ByteReader *in, Thing *thing) {
    const uint32_t slot = (uint32_t)take_whole(in, MAX_ENTRIES);
    if (!reader_require(in, thing_has_slot(thing, slot), "an item is in a slot that its holder lacks")) return;
    char *prefab = take_text(in, MAX_NAME_BYTES);
    if (!prefab) return;
    Item *item = item_create(prefab);
    free(prefab);
    item->worked_ticks = (uint32_t)take_whole(in, UINT16_MAX);
    item->never_wears = take_whole(in, 1);
    const SlotFieldSet present = take_whole(in, (1ULL << SLOT_FIELD_COUNT) - 1);
    for (int field = 0; field < SLOT_FIELD_COUNT; field++)
        item->values[field] = present >> field & 1 ? take_double(in) : 0;
    holdings_put_item(&thing->holdings, slot, item);
}

void take_holdings(Restorer *restorer, Thing *thing) {
    ByteReader *in = &restorer->in;
    if (!restorer_open(restorer, TAG_HOLDINGS)) return;
    for (uint64_t left = take_whole(in, MAX_ENTRIES); left; left--) take_item(in, thing);
    for (uint64_t left = take_whole(in, MAX_ENTRIES); left; left--) {
        const int32_t hash = (int32_t)take_signed(in, INT32_MIN, INT32_MAX);
        for (int mode = 0; mode < REAGENT_AMOUNTS; mode++)
            holdings_put_reagent(&thing->holdings, hash, (ReagentMode)mode, take_double(in));
    }
    for (uint64_t left = take_whole(in, MAX_ENTRIES); left; left--) {
        const Field field = (Field)take_whole(in, LOGIC_TYPE_COUNT - 1);
        holdings_put_field(&thing->holdings, field, take_double(in));
    }
    const uint32_t written = (uint32_t)take_whole(in, MAX_MEMORY_SIZE);
    for (uint32_t address = 0; address < written; address++)
        holdings_put_memory(&thing->holdings, address, take_double(in));
}
