// A block's cells and geometry as the whole numbers that are published, and what those numbers stand for.
#pragma once

#include "common/world/world.h"

enum { CHANNEL_PRESSURE, CHANNEL_TEMPERATURE, CHANNEL_LIQUID, CHANNEL_WET, CHANNEL_SHARES, CHANNEL_COUNT = 32 };
enum { MAX_CODE = (1 << 30) - 1 };
_Static_assert(CHANNEL_SHARES + SPECIES_COUNT == CHANNEL_COUNT, "a new species needs a new version of the protocol");

// Working space: too large to keep for each block.
typedef struct {
    uint64_t present;
    uint32_t channels;                         // the rows that are in use; the others count as zeros
    int32_t codes[CHANNEL_COUNT][BLOCK_CELLS]; // 0 where no cell is present
} CellRows;

enum { COLUMN_FLAGS, COLUMN_ROOM, COLUMN_VOLUME, COLUMN_STRUCTURES, COLUMN_COUNT = COLUMN_STRUCTURES + MOUNT_COUNT };
enum { FLAG_SOLID = 1, FLAG_INDOORS = 2, FLAG_AIRTIGHT = 4 /* shifted by a Mount */ };

typedef struct {
    int32_t columns[COLUMN_COUNT][BLOCK_CELLS];
} GeometryRows;

void quantise_cells(const World *world, const Block *block, CellRows *rows);
Structure published_structure(TypeTable types, int32_t code);
void quantise_geometry(TypeTable types, const Block *block, GeometryRows *rows);

typedef struct {
    double pressure_kpa, temperature_k, liquid_l, wet;
    double shares[SPECIES_COUNT]; // a gas's of the gases, and a liquid's of the liquids
} PublishedCell;

void published_cell(const int32_t codes[CHANNEL_COUNT], PublishedCell *cell);
double published_volume_l(int32_t code);

// What `state` carries for a field whose exact value is `value`.
double published_value(Field field, double value);
