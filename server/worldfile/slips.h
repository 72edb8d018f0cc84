// Slips: what a world file may say, but its writer is unlikely to mean. Only `check` asks for them.
#pragma once

#include "server/worldfile/loader.h"

// Each does nothing unless the source has `finds_slips`.
void find_bare_temperatures(Loader *loader, const Value *value); // at any depth
void find_thing_slips(Loader *loader, const Value *item, const ThingSpec *spec, ThingRef thing);
void find_event_slips(Loader *loader, const Event *event);
