// Reads its own cell. It needs no power.
#include "common/devices/device.h"

const ThingType gas_sensor_type = {
    DEVICE("gas_sensor", "StructureGasSensor"),
    .traits = TRAIT(SENSOR),
    .ports = {CELL_PORT, DATA_PORT},
    .readings = {READINGS_OF(OWN, CELL)},
};
