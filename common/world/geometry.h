// What stands where, and where air can go.
#pragma once

#include "common/world/grid.h"

typedef struct World World;

// A seat of one place, as one number. Like a Place, it is never saved.
typedef uint32_t SeatId;
static inline SeatId seat_id(Place place, Seat seat) { return place * SEAT_COUNT + seat; }
static inline Place seat_place(SeatId seat) { return seat / SEAT_COUNT; }
static inline Seat seat_of(SeatId seat) { return (Seat)(seat % SEAT_COUNT); }

SeatId seat_of_face(const Grid *grid, Coord at, Face face); // NO_ID if its block does not exist
SeatId seat_make_face(Grid *grid, Coord at, Face face);
uint8_t structure_at(const Grid *grid, SeatId seat); // 0 for none, and for NO_ID

bool can_contain_atmos(const Grid *grid, Coord at);
bool place_can_contain_atmos(const Grid *grid, Place place);

// One bit for each Face through which the cell is open to its neighbour.
unsigned open_faces(const Grid *grid, Place place);

// Writes a seat's byte (0 to clear it) and whether it stops air, and leaves links and indoors for the next tick.
// It moves no gas and makes no Thing: things/structure.h does that.
void geometry_put(World *world, SeatId seat, uint8_t structure, bool airtight);
