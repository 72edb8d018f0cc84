// Why something is changing, or is not running. The answers come from the flows that were booked in the last tick.
#pragma once

#include "common/base/arena.h"
#include "common/world/world.h"

#define OTHER_ROUTES "other routes" // no name has a space in it

// Amounts are the target's gain.
typedef struct {
    const char **via; // the things, faces and networks on the way from the target, each as a target
    uint32_t via_count;
    const char *to; // a room, a network, a vessel, a cause, outdoors, indoors (no named room), injected or discarded
    double moles;
    Gas gas;
    double heat_j; // the part of its energy that changes the target's temperature
} Route;

// One of the rooms, networks and vessels that are changing fastest.
typedef struct {
    const char *target, *kind;
    const char *of; // what to ask it about
    double kpa_per_s, k_per_s;
    const char *text;
} FastChange;

// A text is NULL where it does not apply.
typedef struct {
    const char *target;
    const char *kind;  // room, pipe, vessel, device, cable or base
    const char *of;    // what the routes are ranked and worded by: moles, heat or a species
    const char *text;  // lines for people, safe to print, with no newline at the end
    const char *cause; // the gist in one line, without the target's name
    bool is_stale;     // a command has come since the tick that this explains

    // The gain in the last tick, which the routes add up to.
    double change; // in mol
    Gas gas;
    double heat_j;
    double kpa_per_s, k_per_s;
    Route *routes; // largest first; then, if there were too many to list, one to OTHER_ROUTES for all the rest
    uint32_t route_count;
    const char *opening; // where a room is open to the outdoors, as a target

    const char *state;          // of a thing or a cable network; see why_device.c
    const char *network, *port; // the cable network that fails it, and the port that has nothing on it

    FastChange *fastest;
    uint32_t fastest_count;
} Why;

// `target` is NULL or "world" for the whole base. `of` is NULL or "moles", "heat", a species, or "pressure" for
// whichever of moles and heat is changing that more. All that `why` points to is in `arena`.
bool world_why_of(World *world, const char *target, const char *of, Arena *arena, Why *why, Error *error);

static inline bool world_why(World *world, const char *target, Arena *arena, Why *why, Error *error) {
    return world_why_of(world, target, NULL, arena, why, error);
}

// Whether that question would be answered now.
bool why_check(const World *world, const char *target, const char *of, Error *error);
