// Why a thing is not running, and why a cable network powers nothing.
#pragma once

#include "common/questions/answer.h"

void why_device(Answer *answer, const Thing *thing);

// Appends a line for each of the first few things with that trait that stand in the room, and that something stops.
void append_stopped_devices(World *world, Holder room, TraitSet trait, Text *text);

void why_cable(Answer *answer, const CableNetwork *cable);
