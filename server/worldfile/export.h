// Writing a running world as a world file that goes on as it does.
#pragma once

#include "common/commands/schedule.h"

// Appends the file to `out`, having checked that it loads.
bool export_world(World *world, const Schedule *schedule, Text *out, Error *error);
