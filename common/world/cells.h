// Cells that have an atmosphere: making, finding and removing them, and their links to their open neighbours.
#pragma once

#include "common/world/grid.h"

typedef struct World World;

enum { GROUP_COUNT = 27 };

enum {
    // State: saved and hashed.
    CELL_TOUCHED = 1,         // since idle cells were last removed
    CELL_MET_PLACEHOLDER = 2, // on its previous turn
    // Worked out from the geometry.
    CELL_INDOORS = 4,
    CELL_BARE = 8,      // outdoors, with no structure in it or on any of its faces
    CELL_BOUNDARY = 16, // an open neighbour is in another room, so its turn is booked
    CELL_FRONTIER = 32, // an open neighbour has no atmosphere
    CELL_IN_SPACE = 64,
    CELL_STALE = 128, // its links wait for the next tick's second step
};

// An atmosphere as the place of its line in the table, in bytes, which saves the mixing loop a shift at each use.
typedef uint32_t LineOffset;
static inline LineOffset offset_of_line(AtmosphereId id) { return id * (uint32_t)sizeof(Line); }
static inline AtmosphereId atmosphere_of_line(LineOffset offset) { return offset / (uint32_t)sizeof(Line); }
static inline Line *line_at(Line *lines, LineOffset offset) { return (Line *)((char *)lines + offset); }

// Indexed by AtmosphereId, and half a cache line: all that a turn needs beside the gas.
typedef struct {
    union {
        LineOffset neighbours[FACE_COUNT]; // the open ones that have an atmosphere, in order of face; then itself
        uint32_t owner;                    // for the atmosphere of a tank or crew module: the thing's index
    };
    Place place; // NO_ID if the atmosphere is not a cell's
    uint8_t neighbour_count, open_faces, group, flags;
} Cell;

// The cell's live atmosphere, never a copy. A cell without one gets one, filled from the planet.
// On a client this changes nothing, and returns NO_ID with ERROR_NOT_AUTHORITY, whatever the place.
AtmosphereId clone_global_atmosphere(World *world, Place place, Error *error);

// Read-only, in both roles: the crew module's atmosphere, else the cell's, else the planet's.
void sample_global_atmosphere(const World *world, Coord at, Sample *sample);

// The atmosphere that sampling reads. Where that is the planet's, its volume is 8000 L whatever the cell's.
AtmosphereId sampled_atmosphere(const World *world, Coord at);

// These book nothing: they serve loading, restoring and replicas, and callers that book for themselves.
AtmosphereId cell_create(World *world, Place place); // empty, and touched
void cell_destroy(World *world, AtmosphereId id);

bool cells_check_limit(const World *world, uint64_t more_cells, const char *key, Error *error); // within MAX_CELLS
void cell_link(World *world, AtmosphereId id);

// The crew module that fills a place, or NULL.
struct Thing *crew_module_at(const World *world, Place place);

// What sampling reads at a place (which may be NO_ID) at height `y`, and the factor that brings it to the cell's size.
AtmosphereId sampled_at_place(const World *world, Place place, int32_t y, double *factor);

// The matter that `spec` describes for one cell.
Gas gas_for_place(const World *world, const GasSpec *spec, Place place);
