// The indexes and ordered lists through which a tick finds its things.
#pragma once

#include "common/world/world.h"

// Once its members are filled in: enters a thing in the indexes by name, mount and ReferenceId,
// and in the lists of its cable network and rocket. The pool and the geometry are the caller's.
void thing_enlist(World *world, Thing *thing);
void thing_delist(World *world, Thing *thing); // just before it is freed

// The ends of loading: gives each thing its ReferenceId, and puts the lists that thing_enlist fills in order.
void things_number(World *world);
void things_sort(World *world);
