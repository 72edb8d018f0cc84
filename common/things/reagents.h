// The reagents in a furnace, a printer or an oven. Nothing is smelted or printed: only files and commands change them.
#pragma once

#include "common/world/thing.h"

static inline bool prefab_holds_reagents(const PrefabInfo *prefab) {
    return prefab && prefab_has_field(prefab, FIELD_Reagents);
}

double reagent_amount(const Thing *thing, int32_t hash, ReagentMode mode); // 0 for one that it lacks

// The hash of the prefab that supplies a reagent; 0 if none does.
int32_t reagent_supplier(int32_t hash);

// Commands reach the three amounts as the fields Contents, Required and Recipe.
extern const Field field_of_reagent_mode[REAGENT_AMOUNTS];
bool reagent_mode_of_field(Field field, ReagentMode *mode, Error *error);
