// The alarms of pipes, tanks and walls that are being harmed or have burst.
#pragma once

#include "common/thermo/breaking.h"

// Call in each tick in which a network, a tank or a room's wall is harmed.
void alarm_of_harm(World *world, Subject subject, Harm harm);

Subject burst_subject(const Thing *thing);             // a piece's network, or else the thing
void alarm_of_burst(World *world, const Thing *thing); // for one that is found burst, with no known cause

// Whether its subject is still burst, or still near the limit.
bool damage_alarm_lasts(World *world, const Alarm *alarm);
