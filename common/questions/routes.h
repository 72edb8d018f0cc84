// The routes by which gas entered and left a room in the last tick, traced through the flows that were booked.
#pragma once

#include "common/base/arena.h"
#include "common/world/world.h"

enum {
    MAX_ROUTES = 256,
    MAX_ROUTE_HOPS = 32,         // a longer route ends at the network or tank that it has reached
    MAX_BRANCHES_FOLLOWED = 1024 // the largest are followed first
};

typedef struct {
    Via via;
    Holder to;
} Hop;

typedef struct {
    const Hop *hops; // outward from the room
    uint32_t hop_count;
    double moles;    // the room's gain
    bool is_circuit; // it ends in the room again, so the same route taken backwards cancels it
} TracedRoute;

typedef struct {
    TracedRoute *routes; // largest first
    uint32_t count;
    bool has_remainder; // there were more routes than these
    double remainder;   // the room's gain by all of those together
} TracedRoutes;

// The result is in `arena`. Beyond sorting the tick's flows, the work is bounded by the limits above.
TracedRoutes routes_trace(const World *world, Holder room, Arena *arena);
