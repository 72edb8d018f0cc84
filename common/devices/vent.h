// What passive and active vents share: finding the atmosphere that they work on.
#pragma once

#include "common/world/world.h"

// The start of every vent's struct.
typedef struct {
    ThingRef crew_module; // the one that it last found in its cell
    ThingRef arm_dock;
    double height_m; // above the floor of its cell
} Vent;

#define CELL_HEIGHT_M 2.0

static inline Vent *vent_of(const Thing *vent) { return thing_state_of_size(vent, vent->type->state_size); }

bool type_is_cabin(const ThingType *type);

#define VENT_MEMBERS                                                                                                   \
    SAVED_MEMBER("crew_module", Vent, crew_module, .accepts = type_is_cabin),                                          \
        KEY_MEMBER("height", Vent, height_m, .unit = UNIT_LENGTH, .most = CELL_HEIGHT_M, .initial = 1)

// A vent first looks for a crew module when it is registered.
void vent_look_for_crew_module(World *world, Thing *vent);

// The cached crew module's atmosphere, else the cell's, cloned. Absent while the vent is stopped: when its cell
// cannot contain atmosphere, or an arm is down over it.
End vent_working_end(World *world, Thing *vent);
