// The fields that a thing's prefab has in the game, and that its type does not simulate. Each holds what was last
// written to it, so that a script which uses one does not halt.
#pragma once

#include "common/world/world.h"

const Member *prefab_field_rule(const PrefabInfo *prefab, Field field); // NULL if the prefab lacks it
bool is_held_for_prefab(const Member *rule);                            // as opposed to worked out

// For a chip that has read 0: says so if the game would work that field out, and here nothing ever will.
void notice_if_never_set(World *world, const Thing *thing, const Member *rule, Field field);
