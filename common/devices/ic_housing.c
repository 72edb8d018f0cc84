// Holds a chip, and runs it while it is On and powered.
#include "common/devices/device.h"
#include "common/ic10/housing.h"

typedef struct {
    double setting;
    int32_t mode;
} Housing;

static const Member members[] = {
    ANY_VALUE_FIELD(Setting, Housing, setting),
    WRITABLE_FIELD(Mode, Housing, mode, 0, LAST_DISPLAY_MODE),
    LINE_NUMBER_FIELD,
    STACK_SIZE_FIELD,
    CHIP_MEMBERS,
    {0},
};

const ThingType ic_housing_type = {
    DEVICE("ic_housing", "StructureCircuitHousing"),
    STATE(Housing, members),
    HOLDS_CHIP,
    .traits = TRAIT(LOGIC),
    .draw_w = 50,
    .starts_on = true,
    .ports = {POWER_AND_DATA_PORTS},
    .slots = (const SlotClass[]){SLOT_CHIP, SLOT_NONE},
};
