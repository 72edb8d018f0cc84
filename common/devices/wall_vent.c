// Pools the gases of the cells on either side of a wall. It has no pipe.
#include "common/devices/machine.h"

#define REACH_CM 10

// The cell ahead of it, unless it is fitted against the back of its own.
static Coord other_cell(const Thing *vent, Coord at) {
    const Direction forward = fitting_axes(&vent->fitting).forward;
    const int8_t *offset_cm = vent->fitting.offset_cm;
    const double ahead_cm = direction_dot(forward, (Direction){offset_cm[0], offset_cm[1], offset_cm[2]});
    const int32_t sign = ahead_cm - REACH_CM < -HALF_CELL_CM ? -1 : 1;
    return (Coord){at.x + sign * (int32_t)forward.x, at.y + sign * (int32_t)forward.y,
                   at.z + sign * (int32_t)forward.z};
}

static void tick(World *world, Thing *vent) {
    const Coord at = thing_coord(world, vent), other = other_cell(vent, at);
    if (!can_contain_atmos(&world->grid, at) || !can_contain_atmos(&world->grid, other)) return;
    const End near = end_of_place(world, thing_place(world, vent));
    const End far = end_of_place(world, grid_make(&world->grid, other));
    if (!transfer_mix(world, near, far, MATTER_GAS, thing_via(vent))) thing_try_idling(world, vent, near, far);
}

const ThingType wall_vent_type = {
    DEVICE("wall_vent", "StructureWallVent"),
    .traits = TRAIT(VENT),
    .ports = {CELL_PORT},
    .tick = tick,
};
