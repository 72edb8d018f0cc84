// A sealed atmosphere that fills one cell.
#include "common/devices/device.h"

static const Member members[] = {VOLUME_FIELD, {0}};

const ThingType crew_module_type = {
    .name = "crew_module",
    .prefab = "StructureCrewModule",
    .traits = TRAIT(CABIN),
    .stands = STANDS_IN_CENTRE,
    .members = members,
    .ports = {VESSEL_PORT(CELL_VOLUME_L)},
    .readings = {READINGS_OF(OWN, VESSEL)},
};
