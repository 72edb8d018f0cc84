// The pipes, or the cables, of a save: which piece is at each step, and where a run of them ends.
#pragma once

#include "server/import/base.h"

typedef enum { MEDIUM_PIPE, MEDIUM_CABLE, MEDIUM_COUNT } Medium;

typedef struct {
    const Base *base;
    Medium medium;
    IdMap pieces;  // saved things, by each position that they fill
    IdMap claimed; // ends that a socket has taken
} Runs;

// The end of a piece that meets no piece of its own network, and so may meet a device.
typedef struct {
    Coord at, toward; // the piece, and the step that its end points at
    uint32_t network;
    bool is_sure; // the piece's shape is known
} LooseEnd;
typedef LIST(LooseEnd) LooseEnds;

Runs runs_find(const Base *base, Medium medium);
void runs_free(Runs *runs);

// The network at a device's socket, as an index into base->networks or base->cables; NO_ID for none.
uint32_t runs_claim(Runs *runs, uint32_t device_origin, const Socket *socket);

LooseEnds runs_loose_ends(const Runs *runs); // those that no socket has claimed; release with list_free
