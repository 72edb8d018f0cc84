// A press throws it, and Setting follows Open.
#include "common/devices/device.h"

typedef struct {
    bool open;
} Lever;

static void press(World *world, Thing *lever) {
    thing_write(world, lever, FIELD_Open, !THING_STATE(Lever, lever)->open);
}

static double read_setting(const World *world, const Thing *lever, Field field) {
    (void)world;
    (void)field;
    return THING_STATE(Lever, lever)->open;
}

static const Member members[] = {
    WRITABLE_FIELD(Open, Lever, open, 0, 1),
    LOCK_FIELD,
    COMPUTED_FIELD(Setting, read_setting),
    {0},
};

const ThingType lever_type = {
    DEVICE("lever", "StructureLogicSwitch"),
    STATE(Lever, members),
    .traits = TRAIT(LEVER),
    .ports = {DATA_PORT},
    .press = press,
    .press_obstacle = obstacle_if_locked,
};
