// Saving the members of a type's own struct, from the type's table. Each goes by its name, and is left out while it has
// its initial value. A plain one is a compact number, and references are serials.
#pragma once

#include "common/state/record_writer.h"
#include "common/state/restorer.h"

void put_own_members(RecordWriter *writer, const Thing *thing); // last in its record, as some are not hashed
void take_own_members(Restorer *restorer, Thing *thing);
void link_own_members(Restorer *restorer, Thing *thing); // once every thing is there
