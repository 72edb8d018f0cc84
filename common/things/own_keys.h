// Reading the keys that a type's members define. KeyReading says in which three ways each one is read.
#pragma once

#include "common/things/thing_spec.h"

// A key that names other things is put off while a world is loading, as they may come later in the file.
typedef enum { KEYS_WITH_VALUES = 1, KEYS_NAMING_THINGS = 2, ALL_KEYS = 3 } KeySelection;

bool own_keys_read(const KeyReading *reading, KeySelection selection);
bool thing_spec_names_things(const ThingSpec *spec);

// For hooks: reads a target that must be a thing which `member` accepts. `what` is for messages, and `complaint` ends
// the one for a thing of another type. `found` is set once there is a world, and is all zeros if the target is the
// thing being spawned, until that exists.
bool read_thing_reference(const KeyReading *reading, const Member *member, const Value *value, const char *what,
                          const char *complaint, ThingRef *found);

// Serves as MemberHooks.read_key for a list of up to `member->most` things, in which null leaves a gap.
bool read_thing_references(const KeyReading *reading, const Member *member, const Value *value);
