// The names of rooms, networks, rockets and things, which share one namespace.
#pragma once

#include "common/world/world.h"

// Valid, not a reserved word, and not yet in use.
bool name_check_free(const World *world, const char *name, Error *error);

// The item must already hold its copy of the name.
void name_add(World *world, NamedKind kind, uint32_t index);
void name_remove(World *world, const char *name);

bool name_lookup(const World *world, const char *name, NamedKind *kind, uint32_t *index);

// The index of the `kind` called `name`. Otherwise NO_ID, and an error at `key` that offers the nearest name.
uint32_t name_find(const World *world, NamedKind kind, const char *name, const char *key, Error *error);
void names_offer(const World *world, NamedKind kind, Nearest *nearest);
