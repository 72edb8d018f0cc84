// Named users of each role, who all act at once. Each numbers its keyed commands, and holds the server's history to
// them: every number must be there once, in order, whatever was cut, killed or rewound meanwhile.
#pragma once

#include "client/soak/soak.h"

void players_start(Soak *soak);
void players_beat(Soak *soak);
bool players_are_ready(const Soak *soak); // the device that they write to stands
bool players_are_done(const Soak *soak);  // after the run: each has had every command answered and checked
void players_close(Soak *soak);
