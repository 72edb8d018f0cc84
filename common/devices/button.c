// Stays pressed until every chip has had a tick in which to see it.
#include "common/devices/device.h"

typedef struct {
    bool activate;
    bool held_over; // a chip pressed it, perhaps after other chips had run, so it stays down through the next tick
} Button;

static void written(World *world, Thing *thing, Field field, double before) {
    (void)before;
    Button *button = THING_STATE(Button, thing);
    if (field == FIELD_Activate) button->held_over = button->activate && world->things.running_chip;
}

static void press(World *world, Thing *thing) { thing_write(world, thing, FIELD_Activate, 1); }

static void after_chips(World *world, Thing *thing) {
    const Button *button = THING_STATE(Button, thing);
    if (button->activate) thing_write(world, thing, FIELD_Activate, button->held_over);
}

static double read_setting(const World *world, const Thing *thing, Field field) {
    (void)world;
    (void)field;
    return THING_STATE(Button, thing)->activate;
}

static const Member members[] = {
    WRITABLE_FIELD(Activate, Button, activate, 0, 1), LOCK_FIELD, COMPUTED_FIELD(Setting, read_setting),
    SAVED_MEMBER("held_over", Button, held_over),     {0},
};

const ThingType button_type = {
    DEVICE("button", "StructureLogicButton"),
    STATE(Button, members),
    .traits = TRAIT(BUTTON),
    .ports = {DATA_PORT},
    .written = written,
    .press = press,
    .press_obstacle = obstacle_if_locked,
    .after_chips = after_chips,
};
