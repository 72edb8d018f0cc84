// A thing by the name of its prefab alone, for world files and the importer.
#pragma once

#include "common/devices/catalogue.h"

#define REINFORCED_LIMIT_KPA 1000.0

// The type that simulates a prefab, or else a stand-in's. The name may be in any letter case. THING_NONE if the game
// has no such prefab.
ThingKind thing_kind_of_prefab(const char *name);

// As thing_spec_default, with the prefab's own name and figures.
bool thing_spec_for_prefab(const char *name, ThingSpec *spec, Error *error);

// For a thing that names its type. `prefab` may be NULL. If that type simulates it, the thing takes its figures, except
// that a pipe, a tank and a passive vent keep their type's volume.
ThingSpec thing_spec_for_type(ThingKind kind, const char *prefab);
