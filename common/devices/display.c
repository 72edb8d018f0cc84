// Holds a number and how to show it.
#include "common/devices/device.h"

const ThingType display_type = {
    POWERED_DEVICE("display", "StructureConsoleLED5", 0, 10),
    .fields = (const FieldRule[]){FIELD_OF_ANY_VALUE(FIELD_Setting),
                                  {FIELD_Mode, WRITE_WHOLE, 0, LAST_DISPLAY_MODE},
                                  {FIELD_Color, WRITE_WHOLE, 0, LAST_COLOR},
                                  {0}},
};
