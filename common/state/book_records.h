// The ledger and the booked flows, which let a restored world balance and answer `why` at once.
#pragma once

#include "common/state/record_writer.h"
#include "common/state/restorer.h"

bool put_books(RecordWriter *writer, uint32_t index);
void take_books(Restorer *restorer);

bool put_flows(RecordWriter *writer, uint32_t index);
void take_flows(Restorer *restorer);

bool put_last_tick_flows(RecordWriter *writer, uint32_t index);
void take_last_tick_flows(Restorer *restorer);

enum { FLOWS_IN_A_RECORD = 1024 };
