// The table of records, which serves saving, hashing and restoring. format.h describes them.
#pragma once

#include "common/state/record_writer.h"
#include "common/state/restorer.h"

uint32_t record_count(const World *world, RecordKind kind);

// Appends a record and returns its hash. Appends nothing and returns 0 for an empty block or a free slot.
uint64_t put_record(RecordWriter *writer, RecordKind kind, uint32_t index);

// Reads the next record of `part`. Any problem is left in the restorer.
void take_record(Restorer *restorer, ByteReader *part);
