// The alarms `breach` and `unbreathable`.
#pragma once

#include "common/world/world.h"

void rooms_remember_air(World *world); // once, at the end of loading

void rooms_judge_seals(World *world); // of the rooms whose zones have changed
void rooms_judge_air(World *world);   // of the rooms that have changed since the last call

bool room_has_good_air(World *world, uint32_t index);
