// A script's aliases, as users ask about them.
#pragma once

#include "common/ic10/chip.h"

// Reads HOUSING.alias, for an alias of a register. Until its `alias` line has run, it is the register that the text
// first gives it. Returns false for any other path.
bool alias_path_get(const World *world, const char *path, double *value);

void append_binding(Text *text, unsigned binding); // r3, d0 or db
