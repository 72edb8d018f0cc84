// What a housing or a generic device keeps beside the members of Thing: the end of its record.
#pragma once

#include "common/state/records.h"

void put_device_state(RecordWriter *writer, const Thing *thing);
void take_device_state(Restorer *restorer, Thing *thing);
void link_device_state(Restorer *restorer, Thing *thing); // once every thing is there
