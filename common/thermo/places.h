// What the steps of thermo/ share: finding the vessels that need a visit, and naming a place in a notice.
#pragma once

#include "common/world/world.h"

// Things.unclean, rid of the slots that have been freed, and with each vessel listed once.
const IdList *changed_vessels(World *world);

// Such as: room "hab", pipe "fuel" or cell/1/0/2.
void append_place_words(const World *world, End end, Text *text);
