// The IC housing, for those who show it or save it. Its `Error`, `LineNumber` and registers are also fields.
#pragma once

#include "common/ic10/chip_state.h"
#include "common/world/world.h"

// What a housing has beyond the members of Thing.
typedef struct {
    const char *source;       // NULL while it holds no chip; `chip` is then all zeros
    uint64_t source_hash;     // stands for the source in a hash of the state; restoring ignores it
    const char *script_name;  // the file's, or NULL. It is only for messages: save it, but do not hash it
    ThingRef pins[PIN_COUNT]; // all zeros for an empty pin; one whose device is gone reads as absent
    ChipState chip;
} HousingState;

// The pointers lead into the housing, and are good until the world next changes.
HousingState housing_state(const Thing *housing);

// Gives its state to a housing whose `extra` is NULL. It copies and checks all but the pins, which may refer to
// things that are restored later: the caller sees to it that each index is a slot of this world.
bool housing_restore(World *world, Thing *housing, const HousingState *state, Error *error);

// For a housing that has been restored before the devices on its pins.
void housing_set_pin(Thing *housing, unsigned pin, ThingRef device);

// Appends the chip's error with its line and cause, safe to print. False if there is none.
bool housing_append_error(const World *world, const Thing *housing, Text *text);

// Whether a housing would take this script. `script_name`, for the message, may be NULL.
bool housing_check_script(World *world, const char *source, const char *script_name, Error *error);
