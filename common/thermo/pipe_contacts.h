// The cells that the pieces of a network touch.
#pragma once

#include "common/world/world.h"

// The network, with its contacts brought up to date: one for each cell, in the order of their newest pieces.
PipeNetwork *network_with_contacts(World *world, uint32_t pipe);

// Sleeps, if it can, until the network or any of those cells changes.
void network_sleep_among_contacts(World *world, Sleeper sleeper);
