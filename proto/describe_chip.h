// What `inspect` and `describe` say of a running chip.
#pragma once

#include "common/world/world.h"
#include "proto/packing.h"

// Adds `lines`, `stack`, `aliases` and `bindings`, and has the chip's lines recorded from now on.
void describe_chip(const World *world, const Thing *housing, Pairs *pairs);
