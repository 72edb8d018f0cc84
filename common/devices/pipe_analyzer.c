// Reads its pipe network, or -1 while it is not running.
#include "common/devices/device.h"

static bool read_field(const World *world, const Thing *analyzer, Field field, double *value) {
    (void)world;
    if (thing_is_running(analyzer) || (field_table[field].reading == READING_NONE && field != FIELD_Volume))
        return false;
    *value = -1;
    return true;
}

const ThingType pipe_analyzer_type = {
    POWERED_DEVICE("pipe_analyzer", "StructurePipeAnalysizer", KEY_PIPE, 5), // the prefab's spelling is the game's
    .starts_on = true,
    .fields = (const FieldRule[]){{.field = FIELD_Volume}, {0}},
    .reading_ports = 1 << PORT_OWN,
    .read = read_field,
};
