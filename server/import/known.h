// Everything that our tables say of a prefab, gathered once for each name in a save.
#pragma once

#include "server/import/recipes.h"
#include "server/import/sockets.h"

typedef enum { POWER_DRAWS, POWER_MAKES, POWER_BRIDGES } PowerRole; // a bridge has an input and an output

typedef struct {
    const PrefabInfo *info; // NULL for one that the game does not have, such as a mod's
    const Recipe *recipe;
    const Layout *layout;
    const Shape *shape;
    ThingKind kind;     // what it is imported as, if it is
    ThingKind own_kind; // what a world file makes of its name alone; may be THING_NONE
    PowerRole power_role;
    double rating_w;       // of a cable or a fuse
    double piece_volume_l; // what it adds to a pipe network, if it is part of one
    bool has_pipes, has_power, has_data, is_for_liquid;
} KnownPrefab;

KnownPrefab know_prefab(const char *name);
