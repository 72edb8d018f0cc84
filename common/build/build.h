// Filling a world that is loading. Call these in the order in which they stand here, with world_spawn
// (things/spawn.h) for each thing after the rockets. After an error, destroy the world.
//
// Callers check that numbers are finite and within base/bounds.h. Checks that need the world are made here,
// and their errors name the world file's key.
#pragma once

#include "common/world/world.h"

// Corners are inclusive, in any order.
bool world_add_solid(World *world, Coord from, Coord to, Error *error);

typedef struct {
    const char *name;
    Coord from, to; // unless `cells` is given
    const Coord *cells;
    uint32_t cell_count;
    bool walls;
    GasSpec gas;
} RoomSpec;

bool world_add_room(World *world, const RoomSpec *spec, Error *error);

// With no `gas`, a room's cell keeps the room's, and any other cell gets no atmosphere.
bool world_set_cell(World *world, Coord at, double volume_l, const GasSpec *gas, Error *error);

bool world_add_pipe_network(World *world, const char *name, double volume_l, const GasSpec *gas, Error *error);

// "mains" exists from the start; adding it sets its supply.
bool world_add_cable_network(World *world, const char *name, double supply_w, Error *error);
#define DEFAULT_SUPPLY_W 1e9

bool world_add_rocket(World *world, const char *name, RocketState state, int32_t speed, Error *error);

// The matter that `spec` describes for one cell.
Gas gas_for_place(const World *world, const GasSpec *spec, Place place);

// Numbers the things, fills the networks, works out indoors, settles power and opens the ledger.
bool world_finish_loading(World *world, Error *error);

// For a world whose saved state has been put back in place: rebuilds indoors' links, zones and the queues of
// pending work, and changes no state.
void world_finish_restoring(World *world);
