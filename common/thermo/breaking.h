// What happens to a thing that loses its health: a structure goes, and a pipe or a tank bursts.
#pragma once

#include "common/world/world.h"

// Why something is being harmed, for the notice.
typedef struct {
    enum { HARM_PRESSURE, HARM_FROST, HARM_LIQUID, HARM_COMMAND } kind;
    double amount, limit; // kPa, mol or percent
} Harm;

// `thing` has a serial. Whatever this destroys stays until remove_broken_things.
void thing_harm(World *world, Thing *thing, double damage, Harm harm);

void remove_broken_things(World *world);
