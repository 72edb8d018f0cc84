// The commands that change a target. One that fails changes nothing. On a client, each fails with ERROR_NOT_AUTHORITY.
#pragma once

#include "common/things/target.h"

bool target_set(World *world, Target target, Field field, double value, Error *error);
bool target_press(World *world, Target target, Error *error);
bool target_inject(World *world, Target target, const GasSpec *gas, Error *error);
bool target_spark(World *world, Target target, Error *error);
bool target_insert(World *world, Target target, const Value *description, Error *error); // an item, into a slot
bool target_remove(World *world, Target target, Error *error);
bool target_damage(World *world, Target target, double amount, Error *error);

// A script that does not load leaves the old one running.
bool target_repair(World *world, Target target, Error *error);
bool target_program(World *world, Target target, const char *source, Error *error);

// Fails with ERROR_CONFLICT if the housing holds a script other than `source`. An empty text stands for none too.
bool target_holds_script(World *world, Target target, const char *source, Error *error);
