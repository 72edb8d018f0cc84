// What makes a type a housing, which is anything that holds a chip. It puts HOLDS_CHIP in its ThingType, and
// CHIP_MEMBERS in its table of members.
#pragma once

#include "common/ic10/chip.h"
#include "common/ic10/chip_members.h"

// Runs the chip's share of a tick, if the housing is running.
void housing_run_chip(World *world, Thing *housing);
ScriptPosition housing_script_position(const Thing *housing);
#define HOLDS_CHIP .run_chip = housing_run_chip, .script_position = housing_script_position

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
