// Worlds that are large enough for threads, and for zones that are patched rather than gathered again.
#pragma once

#include "tests/support/scene.h"

World *halls_begin(void); // on Mars, with every rule on

// Gives each cell of every room its own amounts of the species. With `rough`, a few are empty, rocky or hold traces.
void halls_stir(World *world, Random *random, SpeciesSet species_set, double temperature_k, bool rough);
