// What is in a device's slots.
#pragma once

#include "common/values/value_tree.h"
#include "server/import/base.h"

// Whether the world takes this item in its slot of the holder. A chip or a board is not an item, but keys of its
// holder.
bool fits_its_slot(const Base *base, const Piece *holder, const SavedThing *item);

void put_slots(const Base *base, const Piece *holder, Collection *thing);
