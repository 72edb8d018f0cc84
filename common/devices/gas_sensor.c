// Reads its own cell. It needs no power.
#include "common/devices/device.h"

const ThingType gas_sensor_type = {DEVICE("gas_sensor", "StructureGasSensor", 0), .reading_ports = 1 << PORT_OWN};
