// A press throws it, and Setting follows Open.
#include "common/devices/device.h"

static void written(World *world, Thing *lever, Field field, double before) {
    (void)world;
    (void)before;
    if (field == FIELD_Open) lever->setting = lever->open;
}

static void press(World *world, Thing *lever) {
    if (!lever->lock) thing_write(world, lever, FIELD_Open, !lever->open);
}

const ThingType lever_type = {
    DEVICE("lever", "StructureLogicSwitch", 0),
    .fields =
        (const FieldRule[]){
            {FIELD_Open, WRITE_WHOLE, 0, 1}, {FIELD_Lock, WRITE_WHOLE, 0, 1}, {.field = FIELD_Setting}, {0}},
    .written = written,
    .press = press,
};
