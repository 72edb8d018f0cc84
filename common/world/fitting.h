// How one thing is fitted, beyond its cell: its finer position, its axes, and figures that replace its type's.
#pragma once

#include "common/base/direction.h"
#include "common/world/grid.h"

// K_c, K_r and K_s of docs/rules.md. They include the thing's area.
typedef struct {
    double convection, radiation, solar;
} ThermalFactors;

// For a resizable type: the factors of its things from this volume up. A table rises, and ends in a volume of 0.
typedef struct {
    double from_l;
    ThermalFactors factors;
} SizedFactors;

enum { HALF_CELL_CM = 100, MAX_SHARING_CELLS = 8, ORIENTATION_COUNT = FACE_COUNT * FACE_COUNT + 1 };
#define MAX_THERMAL_FACTOR 1e6
#define MAX_PRESSURE_LIMIT_KPA 1e18 // which no gas reaches

// All zeros is a thing in the centre of its cell that faces up, with its type's figures.
typedef struct {
    ThermalFactors thermal;  // if it has its own
    double max_pressure_kpa; // 0 for its type's
    int8_t offset_cm[3];     // from the centre of its cell; HALF_CELL_CM either way is on a boundary
    uint8_t orientation;     // see orientation_of
    bool has_own_thermal;
} Fitting;

// A thing's own z, y and x, in the world's axes.
typedef struct {
    Direction forward, up, right;
} Axes;

uint8_t orientation_of(Face forward, Face up); // 0 for the default: forward +y and up +z
Axes fitting_axes(const Fitting *fitting);

// The 1, 2, 4 or 8 cells that meet at its position, its own first.
unsigned fitting_cells(const Fitting *fitting, Coord at, Coord cells[MAX_SHARING_CELLS]);

// The cell that lies half a metre from it along its own y. A point on a boundary counts towards its own cell.
Coord fitting_cell_above(const Fitting *fitting, Coord at);

bool fitting_is_default(const Fitting *fitting);
