// Stays pressed until every chip has had a turn in which to see it.
#include "common/devices/device.h"

// It has no Mode field, so `mode` is free to mark a press that a chip made after others had taken their turns.
enum { RELEASE_THIS_TICK, RELEASE_NEXT_TICK };

static void written(World *world, Thing *button, Field field, double before) {
    (void)before;
    if (field != FIELD_Activate) return;
    button->setting = button->activate;
    button->mode = button->activate && world->things.running_chip ? RELEASE_NEXT_TICK : RELEASE_THIS_TICK;
}

static void press(World *world, Thing *button) {
    if (!button->lock) thing_write(world, button, FIELD_Activate, 1);
}

static void after_chips(World *world, Thing *button) {
    if (button->activate) thing_write(world, button, FIELD_Activate, button->mode == RELEASE_NEXT_TICK);
}

const ThingType button_type = {
    DEVICE("button", "StructureLogicButton", 0),
    .fields =
        (const FieldRule[]){
            {FIELD_Activate, WRITE_WHOLE, 0, 1}, {FIELD_Lock, WRITE_WHOLE, 0, 1}, {.field = FIELD_Setting}, {0}},
    .written = written,
    .press = press,
    .after_chips = after_chips,
};
