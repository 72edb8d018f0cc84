// Saying why a cable network powers nothing.
#pragma once

#include "common/world/world.h"

// Appends the cause, for a network that was not powered when it was last settled. It reads on from "short of power: ".
void append_shortage_cause(const World *world, const CableNetwork *cable, Text *text);

void notice_shortage(World *world, uint32_t index);
void notice_overload(World *world, uint32_t index, double flow_w); // once its fault is set
void notice_ring(World *world, uint32_t index);
