// Lights only hold their fields and draw power.
#include "common/devices/device.h"

#define LIGHT_W 25

const ThingType light_type = {POWERED_DEVICE("light", "StructureWallLight", 0, LIGHT_W)};
const ThingType flashing_light_type = {POWERED_DEVICE("flashing_light", "StructureFlashingLight", 0, LIGHT_W)};

const ThingType led_type = {
    POWERED_DEVICE("led", "StructureDiode", 0, LIGHT_W),
    .fields = (const FieldRule[]){{FIELD_Color, WRITE_WHOLE, 0, LAST_COLOR}, {0}},
};
