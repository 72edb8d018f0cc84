// The routes by which matter and heat entered and left a room, network or vessel in the last tick.
#pragma once

#include "common/base/arena.h"
#include "common/questions/carried.h"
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
    const Hop *hops; // outward from the target
    uint32_t hop_count;
    Carried gain;    // the target's
    double amount;   // `gain` in the measure that was followed
    bool is_circuit; // it ends in the target again, so the same route taken backwards cancels it
} TracedRoute;

typedef struct {
    TracedRoute *routes; // largest first
    uint32_t count;
    bool has_remainder; // there were more routes than these
    Carried remainder;  // the target's gain by all of those together
} TracedRoutes;

// Follows one measure, for a target that is at `target_k`. The result is in `arena`. Beyond sorting the tick's flows,
// the work is bounded by the limits above.
TracedRoutes routes_trace(const World *world, Holder target, Measure measure, double target_k, Arena *arena);
