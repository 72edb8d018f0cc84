#pragma once

#include "common/world/world.h"

static inline bool rocket_is_in_flight(const Rocket *rocket) {
    return rocket->state == ROCKET_LAUNCHING || rocket->state == ROCKET_LANDING;
}

void rockets_move(World *world);
