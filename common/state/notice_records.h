// What notices and alarms remember, so that a restored world tells nothing twice.
#pragma once

#include "common/state/record_writer.h"
#include "common/state/restorer.h"

bool put_notices(RecordWriter *writer, uint32_t index);
void take_notices(Restorer *restorer);
