// The options --set and --remove, which change a world before its first tick.
#pragma once

#include "common/cli/options.h"
#include "common/world/world.h"

#define SET_OPTION                                                                                                     \
    { "set", "PATH=VALUE", "write a field at the start, as in valve.On=0; may be repeated", 0 }
#define REMOVE_OPTION                                                                                                  \
    { "remove", "TARGET", "take a thing away at the start; may be repeated", 0 }

typedef struct {
    const Arguments *arguments;
    size_t set_option; // its row in the table of options; that of --remove is the next
} Repairs;

Repairs repairs_from_options(const Arguments *arguments, size_t set_option); // ends the process if one is malformed
bool repairs_apply(Repairs repairs, World *world, Error *error);             // in the order that they were given
