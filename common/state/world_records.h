// The records of the world as a whole, and of its networks and rockets.
#pragma once

#include "common/state/record_writer.h"
#include "common/state/restorer.h"

bool put_world(RecordWriter *writer, uint32_t index);
void take_world(Restorer *restorer);

bool put_pipe(RecordWriter *writer, uint32_t index);
void take_pipe(Restorer *restorer);

bool put_cable(RecordWriter *writer, uint32_t index);
void take_cable(Restorer *restorer);

bool put_rocket(RecordWriter *writer, uint32_t index);
void take_rocket(Restorer *restorer);
