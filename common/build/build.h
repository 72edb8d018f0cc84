// Filling a world that is loading. Call these in the order in which they stand here. After an error, destroy the world.
//
// Callers check that numbers are finite and within base/bounds.h. Checks that need the world are made here,
// and their errors name the world file's key.
#pragma once

#include "common/build/create.h"
#include "common/things/spawn.h"

// A network's gas waits until its pieces have brought their volume.
typedef struct {
    uint32_t pipe;
    GasSpec gas;
} FirstGas;

// What only loading needs to remember. Start with all zeros but `world`, and end with builder_free.
typedef struct {
    World *world;
    uint64_t solid_block_count;
    bool mains_declared;
    LIST(bool) room_gas_follows_volume; // by room: it was given as a pressure, so a smaller cell holds less
    LIST(FirstGas) first_gases;
    LIST(uint64_t) given_mounts; // a bit for each face that a thing has taken
    uint32_t refused_pipe;       // after build_finish has failed: the network at fault, or NO_ID
} Builder;

// Corners are inclusive, in any order.
bool build_solid(Builder *builder, Coord from, Coord to, Error *error);

typedef struct {
    const char *name;
    Coord from, to; // unless `cells` is given
    const Coord *cells;
    uint32_t cell_count;
    bool walls;
    GasSpec gas;
} RoomSpec;

typedef struct {
    const char *name;
    double supply_w;
    double rating_w, fuse_w; // 0 for no limit
    CableFault fault;
} CableSpec;

bool build_room(Builder *builder, const RoomSpec *spec, Error *error);

// With no `gas`, a room's cell keeps the room's, and any other cell gets no atmosphere.
bool build_cell(Builder *builder, Coord at, double volume_l, const GasSpec *gas, Error *error);

bool build_pipe_network(Builder *builder, const char *name, double volume_l, const GasSpec *gas, Error *error);

void build_mark_for_liquid(Builder *builder); // the network that was built last

// "mains" exists from the start; adding it sets its supply.
bool build_cable_network(Builder *builder, const CableSpec *spec, Error *error);

bool build_rocket(Builder *builder, const char *name, RocketState state, int32_t speed, Error *error);

void build_raise_rocket(Builder *builder, int32_t altitude); // the rocket that was built last

// As world_spawn, but a room's own wall gives way. Once every thing is there, call world_connect for those that name
// others.
bool build_thing(Builder *builder, const ThingSpec *spec, ThingRef *built, Error *error);

// Numbers the things, fills the networks, works out indoors, settles power and opens the ledger.
bool build_finish(Builder *builder, Error *error);

void builder_free(Builder *builder); // leaves the world

// For a world whose saved state has been put back in place: rebuilds indoors' links, zones and the queues of
// pending work, and changes no state.
void world_finish_restoring(World *world);
