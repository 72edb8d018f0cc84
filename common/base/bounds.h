// The limits of one world. Input past any of them is refused with ERROR_LIMIT.
#pragma once

enum {
    MAX_CELLS = 1 << 22,      // cells with an atmosphere; also the cells of all named rooms together
    MAX_THINGS = 1 << 20,     // a room's own walls are not things
    MAX_BLOCKS = 1 << 21,     // 4 x 4 x 4 blocks of cells that hold anything, rock included
    MAX_COORDINATE = 1000000, // in cells, either side of 0
    MAX_NETWORKS = 1 << 20,   // of each: pipe networks, cable networks and rockets
    MAX_NAME_BYTES = 64,
    MAX_LABEL_BYTES = 1024, // also a prefab's name
    MAX_SCRIPT_BYTES = 64 << 10,
};

#define MAX_MOLES 1e12
#define MIN_TEMPERATURE_K 1.0
#define MAX_TEMPERATURE_K 1e6
#define MIN_CELL_VOLUME_L 10.0
#define MAX_VOLUME_L 1e12 // of a network or a tank
#define MAX_REFERENCE_ID ((1LL << 53) - 1)
