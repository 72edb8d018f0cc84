#include "server/import/save.h"

#include <ctype.h>

void save_free(Save *save) {
    list_free(&save->prefabs);
    list_free(&save->things);
    list_free(&save->atmospheres);
    list_free(&save->rooms);
    list_free(&save->room_cells);
    arena_free(&save->arena);
}

bool saved_value(const SavedThing *thing, Field field, double *value) {
    for (unsigned i = 0; i < thing->value_count; i++) {
        if (thing->values[i].field != field) continue;
        *value = thing->values[i].value;
        return true;
    }
    return false;
}

bool saved_flag(const SavedThing *thing, Field field) {
    double value;
    return saved_value(thing, field, &value) && value != 0;
}

// CarbonDioxide is carbon_dioxide.
static bool spells(const char *name, const char *words) {
    for (; *words; words++)
        if (*words != '_' && *words != tolower((unsigned char)*name++)) return false;
    return !*name;
}

bool saved_species(const char *name, Species *species) {
    static const struct {
        const char *words;
        Species species;
    } other_names[] = {
        {"chlorine", SPECIES_POLLUTANT},
        {"pollutants", SPECIES_POLLUTANT},
        {"volatiles", SPECIES_METHANE},
        {"liquid_chlorine", SPECIES_LIQUID_POLLUTANT},
        {"liquid_volatiles", SPECIES_LIQUID_METHANE},
        {"liquid_water", SPECIES_WATER},
        {"alcohol", SPECIES_LIQUID_ALCOHOL},
        {"sodium_chloride", SPECIES_LIQUID_SODIUM_CHLORIDE},
    };
    for (*species = 0; *species < SPECIES_COUNT; ++*species)
        if (spells(name, species_table[*species].name)) return true;
    for (size_t i = 0; i < COUNT_OF(other_names); i++) {
        *species = other_names[i].species;
        if (spells(name, other_names[i].words)) return true;
    }
    return false;
}
