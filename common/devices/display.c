// Holds a number and how to show it.
#include "common/devices/device.h"

typedef struct {
    double setting;
    int32_t mode, color;
} Display;

static const Member members[] = {
    ANY_VALUE_FIELD(Setting, Display, setting),
    WRITABLE_FIELD(Mode, Display, mode, 0, LAST_DISPLAY_MODE),
    WRITABLE_FIELD(Color, Display, color, 0, LAST_COLOR),
    {0},
};

const ThingType display_type = {
    DEVICE("display", "StructureConsoleLED5"), STATE(Display, members), .traits = TRAIT(DISPLAY), .draw_w = 50,
    .ports = {POWER_AND_DATA_PORTS},
};
