// One record of a frame's `blocks`, in both directions, and the compact copy of a block's cells that both sides keep.
#pragma once

#include "proto/quantise.h"
#include "proto/runs.h"

// Gas may spread past the coordinates that users can name. This is as far as block_key tells blocks apart.
enum { MAX_PUBLISHED_COORDINATE = (1 << 22) - 1 };

enum {
    RECORD_GEOMETRY = 1,
    RECORD_FORGET = 2,
    RECORD_PRESENT = 4,
    RECORD_KEPT = 8,
    RECORD_NEW = 16,
    RECORD_BALANCE = 32,
    RECORD_FLAGS = 63
};

enum {
    RECORD_HEAD_MAX_BYTES = 3 * WHOLE32_MAX_BYTES + 1,
    GEOMETRY_MAX_BYTES = COLUMN_COUNT * RUN_MAX_BYTES,
    CELLS_MAX_BYTES = 8 + 1 + 2 * (WHOLE32_MAX_BYTES + CHANNEL_COUNT * RUN_MAX_BYTES),
};

// Only the rows that are in use, and in them only the cells that are present. All zeros is empty.
typedef struct {
    uint64_t present;
    uint32_t channels, capacity;
    uint32_t wide; // channels whose row of low halves is followed by one of high halves: past 2 MPa or 1024 K
    uint16_t *halves;
} HeldCells;

void held_cells_pack(HeldCells *held, const CellRows *rows);
void held_cells_unpack(const HeldCells *held, CellRows *rows);
bool held_cell(const HeldCells *held, unsigned slot, PublishedCell *cell); // false if it is not present

// Each gives its rows' part of the block's sum.
void sum_cell_rows(const CellRows *rows, uint32_t *sum);
uint32_t geometry_rows_sum(const GeometryRows *rows);

uint8_t *write_geometry(uint8_t *out, const GeometryRows *rows);
void read_geometry(ByteReader *reader, GeometryRows *rows);

// Writes what turns `before` into `after`, and adds to `flags`: nothing, if they are equal.
// With NULL for `before` it writes what replaces any cells.
uint8_t *write_cells(uint8_t *out, const CellRows *before, const CellRows *after, uint8_t *flags);

// Brings `rows` up to date. A code out of range fails the reader.
void read_cells(ByteReader *reader, uint8_t flags, CellRows *rows);
