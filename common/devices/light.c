// Lights only hold their fields and draw power.
#include "common/devices/device.h"

#define LIGHT(type_name, prefab_name, watts)                                                                           \
    DEVICE(type_name, prefab_name), .traits = TRAIT(LIGHT), .draw_w = (watts), .ports = {POWER_AND_DATA_PORTS}

typedef struct {
    int32_t color;
} Led;

static const Member led_members[] = {WRITABLE_FIELD(Color, Led, color, 0, LAST_COLOR), {0}};

const ThingType light_type = {LIGHT("light", "StructureWallLight", 50)};
const ThingType flashing_light_type = {LIGHT("flashing_light", "StructureFlashingLight", 50)};
const ThingType led_type = {LIGHT("led", "StructureDiode", 25), STATE(Led, led_members)};
