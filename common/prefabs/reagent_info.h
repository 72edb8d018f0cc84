// The game's reagents: what furnaces, printers and ovens hold.
#pragma once

#include "common/base/error.h"

typedef struct {
    const char *name; // a script names it by the hash of this
    const char *item; // the prefab that supplies it to a printer; NULL for none
} ReagentInfo;

extern const ReagentInfo reagent_table[];
extern const uint32_t reagent_count;

bool reagent_find(const char *name, const ReagentInfo **reagent, Error *error); // in any letter case
