// Why a room gained or lost gas in the last tick, from the flows that were booked as it moved.
#pragma once

#include "common/base/arena.h"
#include "common/world/world.h"

#define OTHER_ROUTES "other routes" // no name has a space in it

typedef struct {
    const char **via; // the things, faces and networks on the way from the room, each as a target
    uint32_t via_count;
    const char *to; // a room, a network, a tank, outdoors, indoors (no named room), injected or discarded
    double moles;   // the room's gain
} Route;

typedef struct {
    const char *room;
    double change; // the room's gain in mol, which the routes sum to
    Route *routes; // largest first; then, if there were too many to list, one to OTHER_ROUTES for all the rest
    uint32_t route_count;
    const char *text; // lines for people, safe to print, with no newline at the end
} Why;

// All that `why` points to is in `arena`.
bool world_why(World *world, const char *room, Arena *arena, Why *why, Error *error);
