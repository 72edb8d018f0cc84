#include "server/import/save.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <string.h>

void save_free(Save *save) {
    list_free(&save->cable_ids);
    list_free(&save->prefabs);
    list_free(&save->things);
    list_free(&save->atmospheres);
    list_free(&save->rooms);
    list_free(&save->room_cells);
    arena_free(&save->arena);
}

int save_build_number(const Save *save) {
    const char *version = save->game_version ? save->game_version : "";
    if (!strncmp(version, "0.1.", strlen("0.1."))) return 0;
    if (strncmp(version, "0.2.", strlen("0.2.")) != 0) return INT_MAX;
    return (int)fmin(fmax((double)strtol(version + strlen("0.2."), NULL, 10), 0), INT_MAX);
}

const SavedValue *saved_next(const SavedThing *thing, SavedTag tag, const SavedValue *after) {
    for (uint32_t i = after ? (uint32_t)(after - thing->values) + 1 : 0; i < thing->value_count; i++)
        if (thing->values[i].tag == tag) return &thing->values[i];
    return NULL;
}

double saved_number(const SavedThing *thing, SavedTag tag, double otherwise) {
    const SavedValue *value = saved_next(thing, tag, NULL);
    return value && isfinite(value->number) ? value->number : otherwise;
}

bool saved_tag_is_id(SavedTag tag) {
    return tag == SAVED_DeviceIDs || tag == SAVED_LinkedDeviceReferences || tag == SAVED_CurrentDeviceId ||
           tag == SAVED_CurrentInputId || tag == SAVED_CurrentOutputId || (tag >= SAVED_Input1 && tag <= SAVED_Input3);
}

Field saved_tag_field(SavedTag tag) {
    static const Field fields[SAVED_TAG_COUNT] = {
#define X(name, form, field) [SAVED_##name] = FIELD_##field,
#include "server/import/saved_tags.def"
#undef X
    };
    return fields[tag];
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
