#pragma once

#include "server/import/base.h"

// Appends the base as a world file, with one line for each cell, network and thing.
void write_world(const Base *base, Text *out);
