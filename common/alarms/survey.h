// The part of a tick that looks after alarms. It changes nothing that is hashed.
//
// Every few ticks a survey judges the air of the rooms that have changed, and visits the standing alarms. One is
// cleared when several surveys in a row have found its trouble gone, by a margin, and its rule has not met it in
// between. So a trouble that comes and goes quickly is one alarm.
#pragma once

#include "common/world/world.h"

enum { SURVEY_TICKS = 8, CALM_SURVEYS = 3, ALARMS_IN_A_SURVEY = 64 };

void alarms_survey(World *world); // in every tick, once the zones are current and before any gas has moved
