#include "common/gas/species.h"

#include "common/base/text.h"

#include <strings.h>

const SpeciesInfo species_table[SPECIES_COUNT] = {
#define SPECIES(constant, ...) {__VA_ARGS__},
#include "common/gas/species.def"
#undef SPECIES
};

bool species_find(const char *name, Species *species, Error *error) {
    if (!strcasecmp(name, "volatiles")) name = "methane";
    if (!strcasecmp(name, "liquid_volatiles")) name = "liquid_methane";
    for (*species = 0; *species < SPECIES_COUNT; ++*species)
        if (!strcasecmp(name, species_table[*species].name)) return true;
    Nearest nearest = {.typed = name};
    for (int i = 0; i < SPECIES_COUNT; i++) nearest_offer(&nearest, species_table[i].name);
    return failure(error, ERROR_BAD_REQUEST, "unknown species \"%.80s\"%s", name, nearest_hint(&nearest));
}
