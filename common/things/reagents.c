#include "common/things/reagents.h"

#include "common/prefabs/reagent_info.h"

static double total_contents(const Holdings *holdings) {
    double total = 0;
    for (uint32_t i = 0; holdings && i < holdings->reagents.count; i++)
        total += holdings->reagents.items[i].amounts[REAGENT_CONTENTS];
    return total;
}

double reagent_amount(const Thing *thing, int32_t hash, ReagentMode mode) {
    if (mode == REAGENT_TOTAL_CONTENTS) return total_contents(thing->holdings);
    const Reagent *reagent = holdings_reagent(thing->holdings, hash);
    return reagent ? reagent->amounts[mode] : 0;
}

int32_t reagent_supplier(int32_t hash) {
    for (const ReagentInfo *reagent = reagent_table; reagent < reagent_table + reagent_count; reagent++)
        if (reagent->item && game_hash(reagent->name) == hash) return game_hash(reagent->item);
    return 0;
}

const Field field_of_reagent_mode[REAGENT_AMOUNTS] = {FIELD_Contents, FIELD_Required, FIELD_Recipe};

bool reagent_mode_of_field(Field field, ReagentMode *mode, Error *error) {
    for (*mode = REAGENT_CONTENTS; (int)*mode < REAGENT_AMOUNTS; ++*mode)
        if (field_of_reagent_mode[*mode] == field) return true;
    return failure(error, ERROR_NOT_FOUND, "a reagent has Contents, Required and Recipe, and no field %s",
                   field_table[field].name);
}
