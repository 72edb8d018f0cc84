#include "common/prefabs/reagent_info.h"

#include "common/base/text.h"

#include <strings.h>

// clang-format off
#define METAL(metal) {metal, "Item" metal "Ingot"}
#define OTHER(reagent) {reagent, NULL}

const ReagentInfo reagent_table[] = {
    METAL("Astroloy"), METAL("Constantan"), METAL("Copper"), METAL("Electrum"), METAL("Gold"), METAL("Hastelloy"),
    METAL("Inconel"), METAL("Invar"), METAL("Iron"), METAL("Lead"), METAL("Nickel"), METAL("Silicon"), METAL("Silver"),
    METAL("Solder"), METAL("Steel"), METAL("Stellite"), METAL("Waspaloy"),
    OTHER("Alcohol"), OTHER("Biomass"), OTHER("Carbon"), OTHER("Cheese"), OTHER("Cobalt"), OTHER("Cocoa"),
    OTHER("ColorBlue"), OTHER("ColorGreen"), OTHER("ColorOrange"), OTHER("ColorRed"), OTHER("ColorYellow"),
    OTHER("Corn"), OTHER("Egg"), OTHER("Fenoxitone"), OTHER("Flour"), OTHER("Hydrocarbon"), OTHER("Milk"),
    OTHER("Mushroom"), OTHER("Oil"), OTHER("Plastic"), OTHER("Potato"), OTHER("Pumpkin"), OTHER("Rice"),
    OTHER("SalicylicAcid"), OTHER("Soy"), OTHER("Sugar"), OTHER("Tomato"), OTHER("Uranium"), OTHER("Wheat"),
};
// clang-format on

const uint32_t reagent_count = COUNT_OF(reagent_table);

bool reagent_find(const char *name, const ReagentInfo **reagent, Error *error) {
    for (*reagent = reagent_table; *reagent < reagent_table + reagent_count; ++*reagent)
        if (strcasecmp(name, (*reagent)->name) == 0) return true;
    Nearest nearest = {.typed = name};
    for (uint32_t i = 0; i < reagent_count; i++) nearest_offer(&nearest, reagent_table[i].name);
    return failure(error, ERROR_BAD_REQUEST, "unknown reagent \"%.80s\"%s", name, nearest_hint(&nearest));
}
