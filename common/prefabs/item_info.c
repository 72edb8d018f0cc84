#include "common/prefabs/item_info.h"

#include <strings.h>

enum { SORTED_RESOURCES = 3, SORTED_FOOD = 4, SORTED_ATMOSPHERICS = 7, SORTED_ORES = 9, SORTED_ICES = 10 };
enum { LASTING_TICKS_PER_WEAR = 11521 };

// clang-format off
#define FILTER(item, species, type, ticks) \
    {item, SLOT_GAS_FILTER, SORTED_RESOURCES, .most_quantity = 100, .catches = (species), .ticks_per_wear = (ticks), \
     .gas_type = (type)}
#define FILTERS(gas, species, type) \
    FILTER("ItemGasFilter" gas, species, type, 145), FILTER("ItemGasFilter" gas "M", species, type, 721), \
    FILTER("ItemGasFilter" gas "L", species, type, 2881), \
    FILTER("ItemGasFilter" gas "Infinite", species, type, LASTING_TICKS_PER_WEAR)
#define BOTH_PHASES(gas) (SPECIES_BIT(gas) | SPECIES_BIT(LIQUID_##gas))
#define CELL(item, joules) {item, SLOT_BATTERY, .most_quantity = 1, .capacity_j = (joules)}
#define VESSEL(item, its_class, litres) {item, its_class, SORTED_ATMOSPHERICS, .most_quantity = 1, .volume_l = (litres)}
#define ORE(metal) {"Item" metal "Ore", SLOT_ORE, SORTED_ORES, .most_quantity = 50}
#define ICE(item) {item, SLOT_ORE, SORTED_ICES, .most_quantity = 50}
#define INGOT(metal) {"Item" metal "Ingot", SLOT_INGOT, SORTED_RESOURCES, .most_quantity = 500}
#define PLANT(plant, sorted, most) {"Item" plant, SLOT_PLANT, sorted, .most_quantity = (most)}

static const ItemInfo items[] = {
    FILTERS("Oxygen", BOTH_PHASES(OXYGEN), 1),
    FILTERS("Nitrogen", BOTH_PHASES(NITROGEN), 2),
    FILTERS("CarbonDioxide", BOTH_PHASES(CARBON_DIOXIDE), 4),
    FILTERS("Volatiles", BOTH_PHASES(METHANE), 8),
    FILTERS("Methane", BOTH_PHASES(METHANE), 8),
    FILTERS("Pollutants", BOTH_PHASES(POLLUTANT), 16),
    FILTERS("Water", SPECIES_BIT(STEAM) | SPECIES_BIT(WATER), 32),
    FILTERS("NitrousOxide", BOTH_PHASES(NITROUS_OXIDE), 64),
    FILTERS("Hydrogen", BOTH_PHASES(HYDROGEN), 1 << 14),
    FILTERS("Hydrazine", BOTH_PHASES(HYDRAZINE), 1 << 17),
    FILTERS("Helium", SPECIES_BIT(HELIUM), 1 << 20),
    FILTERS("Silanol", BOTH_PHASES(SILANOL), 1 << 22),
    FILTERS("HydrochloricAcid", BOTH_PHASES(HYDROCHLORIC_ACID), 1 << 24),
    FILTERS("Ozone", BOTH_PHASES(OZONE), 1 << 26),
    CELL("ItemBatteryCell", 36e3), CELL("ItemBatteryCellLarge", 288e3), CELL("ItemBatteryCellNuclear", 2.3e6),
    VESSEL("ItemGasCanisterEmpty", SLOT_GAS_CANISTER, 64), VESSEL("ItemGasCanisterFuel", SLOT_GAS_CANISTER, 64),
    VESSEL("ItemGasCanisterOxygen", SLOT_GAS_CANISTER, 64), VESSEL("ItemGasCanisterSmart", SLOT_GAS_CANISTER, 64),
    VESSEL("ItemGasCanisterWater", SLOT_LIQUID_CANISTER, 12.4),
    VESSEL("ItemLiquidCanisterEmpty", SLOT_LIQUID_CANISTER, 12.4),
    VESSEL("DynamicGasCanisterEmpty", SLOT_PORTABLES, 790), VESSEL("DynamicGasTankAdvanced", SLOT_PORTABLES, 790),
    VESSEL("DynamicGasTankAdvancedOxygen", SLOT_PORTABLES, 790),
    VESSEL("DynamicGasTankAdvancedWater", SLOT_PORTABLES, 790),
    VESSEL("DynamicLiquidCanisterEmpty", SLOT_PORTABLES, 790),
    ORE("Coal"), ORE("Cobalt"), ORE("Copper"), ORE("Dirty"), ORE("Gold"), ORE("Iron"), ORE("Lead"), ORE("Nickel"),
    ORE("Silicon"), ORE("Silver"), ORE("Uranium"),
    {"ItemCharcoal", SLOT_ORE, SORTED_ORES, .most_quantity = 200},
    {"ItemSolidFuel", SLOT_ORE, SORTED_RESOURCES, .most_quantity = 500},
    ICE("ItemIce"), ICE("ItemNitrice"), ICE("ItemOxite"), ICE("ItemVolatiles"),
    INGOT("Astroloy"), INGOT("Constantan"), INGOT("Copper"), INGOT("Electrum"), INGOT("Gold"), INGOT("Hastelloy"),
    INGOT("Inconel"), INGOT("Invar"), INGOT("Iron"), INGOT("Lead"), INGOT("Nickel"), INGOT("Silicon"), INGOT("Silver"),
    INGOT("Solder"), INGOT("Steel"), INGOT("Stellite"), INGOT("Waspaloy"),
    PLANT("Corn", SORTED_FOOD, 20), PLANT("Mushroom", SORTED_FOOD, 20), PLANT("Potato", SORTED_FOOD, 20),
    PLANT("Pumpkin", SORTED_FOOD, 20), PLANT("Rice", SORTED_FOOD, 50), PLANT("Tomato", SORTED_FOOD, 20),
    PLANT("Fern", SORTED_RESOURCES, 100), PLANT("FilterFern", SORTED_RESOURCES, 100),
    PLANT("Soybean", SORTED_RESOURCES, 100), PLANT("Wheat", SORTED_RESOURCES, 100),
    {"ItemIntegratedCircuit10", SLOT_CHIP, .most_quantity = 1},
};
// clang-format on

ItemInfo item_info_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(items); i++)
        if (strcasecmp(name, items[i].name) == 0) return items[i];
    return (ItemInfo){.most_quantity = 1};
}

void item_info_offer_names(SlotClass slot_class, Nearest *nearest) {
    for (size_t i = 0; i < COUNT_OF(items); i++)
        if (items[i].slot_class == slot_class) nearest_offer(nearest, items[i].name);
}

const char *lasting_filter_for(Species gas) {
    for (size_t i = 0; i < COUNT_OF(items); i++)
        if (items[i].ticks_per_wear == LASTING_TICKS_PER_WEAR && items[i].catches & ALL_GASES & 1U << gas)
            return items[i].name;
    return NULL;
}
