// The record of a thing: its common members, its vessel, and its type's own members.
#pragma once

#include "common/state/record_writer.h"
#include "common/state/restorer.h"

bool put_thing(RecordWriter *writer, uint32_t index);
void take_thing(Restorer *restorer);

// Once they are all there: fills the pool, and turns serials back into references.
void link_things(Restorer *restorer);
