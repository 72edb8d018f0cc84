// What makes a type a housing, which is anything that holds a chip. It puts HOLDS_CHIP in its ThingType, and
// CHIP_MEMBERS in its table of members.
#pragma once

#include "common/ic10/chip.h"
#include "common/ic10/chip_members.h"

// Runs the chip's share of a tick, if the housing is running.
void housing_run_chip(World *world, Thing *housing);
ScriptPosition housing_script_position(const Thing *housing);
#define CHIP_WITH_PINS(count)                                                                                          \
    .run_chip = housing_run_chip, .script_position = housing_script_position, .pin_count = (count)
#define HOLDS_CHIP CHIP_WITH_PINS(PIN_COUNT)
#define MACHINE_HOLDS_CHIP CHIP_WITH_PINS(2)

// For the tick of a running machine, with or without a chip. Sets its Error if it lacks a network or its chip has
// failed, and otherwise clears it. Returns whether it may work.
bool machine_check_error(World *world, Thing *machine, bool has_networks);

// Starts a new script, and gives notice of its warnings. One that does not load leaves the old one running.
// `script_name` is its file's, for messages, and may be NULL.
bool housing_program(World *world, Thing *housing, const char *source, const char *script_name, Error *error);

// The same with no notices, for restoring.
bool housing_load(World *world, Thing *housing, const char *source, const char *script_name, Error *error);

// Whether a housing would take this script.
bool housing_check_script(World *world, const char *source, const char *script_name, Error *error);

const char *housing_source(const Thing *housing); // NULL while it holds no chip

// Appends the chip's error with its line and cause, safe to print. False if there is none.
bool housing_append_error(const World *world, const Thing *housing, Text *text);
