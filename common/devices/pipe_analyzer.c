// Reads its pipe network, or -1 while it is not running.
#include "common/devices/device.h"

static const Member members[] = {VOLUME_FIELD, {0}};

const ThingType pipe_analyzer_type = {
    DEVICE("pipe_analyzer", "StructurePipeAnalysizer"), // the prefab's spelling is the game's
    .traits = TRAIT(SENSOR),
    .mounts_on_pipe = true,
    .draw_w = 5,
    .starts_on = true,
    .reads_only_while_running = true,
    .members = members,
    .ports = {PIPE_PORT(OWN, "pipe"), POWER_AND_DATA_PORTS},
    .readings = {READINGS_OF(OWN, OWN)},
};
