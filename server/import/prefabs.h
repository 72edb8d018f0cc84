// What the game's prefabs become. A save gives only their names, so the rest is in this one table.
#pragma once

#include "common/devices/catalogue.h"

typedef enum {
    FAMILY_UNKNOWN, // left out, unless its place or a script says otherwise
    FAMILY_IGNORED, // known to stop no air, though its name or place suggests it
    FAMILY_FRAME,
    FAMILY_PANEL, // a wall or a window
    FAMILY_DOOR,
    FAMILY_GRATING, // bounds a room and passes air
    FAMILY_WALL_VENT,
    FAMILY_PIPE, // a piece that is longer than one step; any other is known by having a network
    FAMILY_DEVICE,
    FAMILY_PORTABLE_TANK,
    FAMILY_FILTER,
} Family;

// A pipe meets a device at `at`, and runs away from it along `outward`: steps of half a metre in the device's own axes.
typedef struct {
    Port port;
    Coord at, outward;
} Socket;

typedef struct {
    enum {
        PLUMBING_NONE,
        PLUMBING_PIECE,   // it is part of a network, and the save says which
        PLUMBING_SOCKETS, // worked out from real bases
        PLUMBING_NEARBY,  // one port, somewhere: the only network nearby that fits
        PLUMBING_UNKNOWN,
    } kind;
    unsigned socket_count;
    Socket sockets[3];
} Plumbing;

typedef struct {
    const char *pattern; // for fnmatch; the first row that matches wins
    Family family;
    ThingKind kind;
    int finished_state; // the least that stops air
    bool is_checked;    // against real bases; otherwise the save may overrule `finished_state`
    int reach;          // a gate's, in cells; a pipe's or a device's, in steps
    int volume_l;       // what a vent adds to its network
    const Plumbing *plumbing;
} Prefab;

const Prefab *prefab_find(const char *name); // never NULL
extern const Prefab unknown_door, burst_pipe;

// The species that a filter such as ItemGasFilterOxygenM takes out, or none.
SpeciesSet filter_species(const char *prefab_name);
