// Which rooms are meant to lose their air, so that doing so is no alarm.
//
// An airlock is a room whose vent an airlock's console works, or a small one with a powered vent and two doors.
// A greenhouse has plants and no person.
#pragma once

#include "common/world/world.h"

enum { MOST_AIRLOCK_CELLS = 12 };

bool room_is_airlock(World *world, uint32_t room);
bool room_is_greenhouse(World *world, uint32_t room);
