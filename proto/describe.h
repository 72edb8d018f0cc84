// What a target is, for a frame's `index` and for the `describe` and `inspect` methods.
#pragma once

#include "common/things/target.h"
#include "proto/packing.h"

typedef struct {
    Coord from, to;
    uint32_t count; // of the cells or blocks that it has taken in
} Bounds;

// Copies the corners of the grid's blocks. False if they stay as they were.
bool bounds_follow_grid(Bounds *bounds, const Grid *grid);

// Each packs one map. `bounds` serves TARGET_WORLD.
void describe_for_index(const World *world, Target target, const Bounds *bounds, Text *out);

// Changes whenever the target's entry of the index does, unless all that changed is where a thing is.
uint64_t description_mark(const World *world, Target target);

void describe_for_answer(msgpack_packer *packer, World *world, Target target);

// Adds what both `describe` and `inspect` give: the things on a pipe network, and a housing's script and its error.
void describe_details(const World *world, Target target, const char *error_key, Pairs *pairs);
