#include "common/things/slots.h"

#include <math.h>

#define BIT SLOT_FIELD_BIT
static const SlotFieldSet of_every_slot = BIT(Occupied) | BIT(OccupantHash) | BIT(PrefabHash) | BIT(ReferenceId) |
                                          BIT(Quantity) | BIT(MaxQuantity) | BIT(Damage) | BIT(Class) |
                                          BIT(SortingClass) | BIT(FreeSlots) | BIT(TotalSlots);
static const SlotFieldSet following_from_prefab =
    BIT(None) | BIT(Occupied) | BIT(OccupantHash) | BIT(PrefabHash) | BIT(FilterType) | BIT(LineNumber);
static const SlotFieldSet switches = BIT(On) | BIT(Open) | BIT(Lock) | BIT(Mature);
static const SlotFieldSet of_vessel = BIT(Pressure) | BIT(Temperature) | BIT(Volume);
#undef BIT

static const char chip_prefab[] = "ItemIntegratedCircuit10";

SlotClass slot_class_of(const ThingType *type, const PrefabInfo *prefab, uint32_t slot) {
    if (prefab && prefab->slots[0].count) return prefab_slot_class(prefab, slot);
    for (uint32_t i = 0; type->slots && type->slots[i]; i++)
        if (i == slot) return type->slots[i];
    return SLOT_NONE;
}

uint32_t slot_count_of(const ThingType *type, const PrefabInfo *prefab) {
    uint32_t count = 0;
    while (slot_class_of(type, prefab, count) != SLOT_NONE) count++;
    return count;
}

static bool is_the_vessel(const Thing *thing, uint32_t slot) { return slot == 0 && thing->type->vessel_is_item; }

static void replace(World *world, Thing *thing, uint32_t slot, Item *item) {
    assert(thing_has_slot(thing, slot));
    if (is_the_vessel(thing, slot)) {
        transfer_outside(world, thing_end(world, thing), HOLDER_DISCARDED, MATTER_ALL, 1, thing_via(thing));
        if (item && item->values[SLOT_FIELD_Volume] > 0)
            atmosphere_set_volume(&world->atmospheres, thing->atmosphere, item->values[SLOT_FIELD_Volume]);
        thing_atmosphere_changed(world, thing);
    }
    holdings_put_item(&thing->holdings, slot, item);
    thing_changed(world, thing);
}

void slot_insert(World *world, Thing *thing, uint32_t slot, Item *item) {
    // An item that is not in the table is taken to be what its slot is for.
    if (!item->info.name && item->values[SLOT_FIELD_Class] == 0)
        item->values[SLOT_FIELD_Class] = slot_classes[slot_class_of(thing->type, thing->prefab_info, slot)].game_number;
    replace(world, thing, slot, item);
}

void slot_empty(World *world, Thing *thing, uint32_t slot) { replace(world, thing, slot, NULL); }

// A chip is no Item: its slot is full while the thing has a script.
static bool holds_chip(const Thing *thing, uint32_t slot) {
    return type_holds_chip(thing->type) && slot_class_of(thing->type, thing->prefab_info, slot) == SLOT_CHIP &&
           thing->type->script_position(thing).source_hash;
}

const char *slot_occupant(const Thing *thing, uint32_t slot) {
    const Item *item = slot_item(thing, slot);
    if (item) return item->prefab;
    return holds_chip(thing, slot) ? chip_prefab : NULL;
}

SpeciesSet slots_filtered_gases(const Thing *thing) {
    SpeciesSet caught = 0;
    for (uint32_t slot = 0; thing->holdings && slot < thing->holdings->items.count; slot++)
        if (slot_item(thing, slot)) caught |= slot_item(thing, slot)->info.catches;
    return caught & ALL_GASES;
}

static double read_chip(const Thing *thing, SlotField field) {
    switch (field) {
    case SLOT_FIELD_Occupied:
    case SLOT_FIELD_Quantity:
    case SLOT_FIELD_MaxQuantity: return 1;
    case SLOT_FIELD_OccupantHash:
    case SLOT_FIELD_PrefabHash: return game_hash(chip_prefab);
    case SLOT_FIELD_Class: return slot_classes[SLOT_CHIP].game_number;
    case SLOT_FIELD_LineNumber: return thing->type->script_position(thing).line;
    default: return 0;
    }
}

static double read_item(const Item *item, SlotField field) {
    if (field == SLOT_FIELD_Occupied) return 1;
    if (field == SLOT_FIELD_OccupantHash) return item->values[SLOT_FIELD_PrefabHash];
    if (field == SLOT_FIELD_ChargeRatio && item->info.capacity_j > 0)
        return item->values[SLOT_FIELD_Charge] / item->info.capacity_j;
    return item->values[field];
}

static double read_vessel(const World *world, const Thing *thing, SlotField field) {
    if (field == SLOT_FIELD_Pressure) return atmosphere_pressure_kpa(&world->atmospheres, thing->atmosphere);
    if (field == SLOT_FIELD_Temperature) return atmosphere_temperature_k(&world->atmospheres, thing->atmosphere);
    return world->atmospheres.volumes[thing->atmosphere].total_l;
}

// The table has one list for all of a prefab's slots. Without a row, nothing is known against any field.
static bool is_offered(const Thing *thing, SlotField field) {
    const PrefabInfo *prefab = thing->prefab_info;
    if (field == SLOT_FIELD_None) return false;
    return !prefab || (of_every_slot | prefab->slots_read_only | prefab->slots_writable) >> field & 1;
}

bool slot_read(const World *world, const Thing *thing, uint32_t slot, SlotField field, double *value) {
    if (!thing_has_slot(thing, slot) || !is_offered(thing, field)) return false;
    const Item *item = slot_item(thing, slot);
    if (!item)
        *value = holds_chip(thing, slot) ? read_chip(thing, field) : 0;
    else if (is_the_vessel(thing, slot) && of_vessel >> field & 1)
        *value = read_vessel(world, thing, field);
    else
        *value = read_item(item, field);
    return true;
}

static double fit(SlotField field, double value) { return switches >> field & 1 ? value >= 1 : value; }

bool slot_write(World *world, Thing *thing, uint32_t slot, SlotField field, double value) {
    const PrefabInfo *prefab = thing->prefab_info;
    if (!thing_has_slot(thing, slot) || !prefab || !(prefab->slots_writable >> field & 1)) return false;
    Item *item = slot_item(thing, slot);
    if (!item) return true;
    item->values[field] = fit(field, value);
    thing_changed(world, thing);
    return true;
}

static double most_of(const Item *item, SlotField field) {
    if (field == SLOT_FIELD_Charge && item->info.capacity_j > 0) return item->info.capacity_j;
    if (field == SLOT_FIELD_Quantity && item->info.catches) return item->info.most_quantity;
    if (field == SLOT_FIELD_Volume) return MAX_VOLUME_L;
    return field == SLOT_FIELD_ChargeRatio ? 1 : INFINITY;
}

bool item_set(Item *item, Field field, double value, Error *error) {
    const char *name = field_table[field].name;
    const SlotField own = slot_field_of_field(field);
    if (own == SLOT_FIELD_None) return failure(error, ERROR_NOT_FOUND, "an item has no field %s", name);
    if (following_from_prefab >> own & 1) return failure(error, ERROR_BAD_REQUEST, "an item's %s is read-only", name);
    const bool may_be_negative = own == SLOT_FIELD_HarvestedHash || own == SLOT_FIELD_Seeding;
    if (value < 0 && !may_be_negative) return failure(error, ERROR_BAD_REQUEST, "%s cannot be negative", name);
    if (value > most_of(item, own))
        return failure(error, ERROR_BAD_REQUEST, "the %s of %.80s is at most %.10g", name, item->prefab,
                       most_of(item, own));
    if (own == SLOT_FIELD_ChargeRatio && item->info.capacity_j > 0)
        item->values[SLOT_FIELD_Charge] = value * item->info.capacity_j;
    else
        item->values[own] = fit(own, value);
    return true;
}

bool slot_set(World *world, Thing *thing, uint32_t slot, Field field, double value, Error *error) {
    Item *item = slot_item(thing, slot);
    if (!item) return failure(error, ERROR_BAD_REQUEST, "slot %u holds no item; `insert` one first", slot);
    if (is_the_vessel(thing, slot) && of_vessel >> slot_field_of_field(field) & 1)
        return failure(error, ERROR_BAD_REQUEST, "%s follows from the gas in it; `inject` some into its holder",
                       field_table[field].name);
    if (!item_set(item, field, value, error)) return false;
    thing_changed(world, thing);
    return true;
}
