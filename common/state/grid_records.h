// The records of blocks, their cells' contents, and rooms.
#pragma once

#include "common/state/record_writer.h"
#include "common/state/restorer.h"

bool put_geometry(RecordWriter *writer, uint32_t index);
void take_geometry(Restorer *restorer);

bool put_cells(RecordWriter *writer, uint32_t index);
void take_cells(Restorer *restorer);

bool put_room(RecordWriter *writer, uint32_t index);
void take_room(Restorer *restorer);

bool put_indoors_seeds(RecordWriter *writer, uint32_t index);
void take_indoors_seeds(Restorer *restorer);

void put_coord(Bytes *out, Coord at);
Place take_place(Restorer *restorer); // makes its block; NO_ID after a problem
