// Sparks its pipe network once for each time that it is activated.
#include "common/devices/device.h"
#include "common/thermo/fire.h"

#define SPARK_J 5.0

typedef struct {
    bool activate;
} Igniter;

static void tick(World *world, Thing *thing) {
    const End absent = {NO_ID, HOLDER_DISCARDED};
    if (!THING_STATE(Igniter, thing)->activate) {
        thing_try_idling(world, thing, absent, absent);
        return;
    }
    if (thing->powered && thing_is_finished(thing)) {
        const End pipe = end_of_pipe(world, thing->pipes[PORT_OWN]);
        transfer_heat_by(world, pipe, CAUSE_DEVICES, SPARK_J, thing_via(thing));
        spark(world, pipe);
    }
    thing_write(world, thing, FIELD_Activate, 0);
}

static void press(World *world, Thing *thing) { thing_write(world, thing, FIELD_Activate, 1); }

static const char *press_obstacle(const World *world, const Thing *thing) {
    return thing->powered ? obstacle_if_locked(world, thing) : obstacle_unless_running(world, thing);
}

static const Member members[] = {WRITABLE_FIELD(Activate, Igniter, activate, 0, 1), {0}};

const ThingType pipe_igniter_type = {
    DEVICE("pipe_igniter", "StructurePipeIgniter"),
    STATE(Igniter, members),
    .traits = TRAIT(BURNER),
    .mounts_on_pipe = true,
    .draw_w = 5,
    .starts_on = true,
    .ports = {PIPE_PORT(OWN, "pipe"), POWER_AND_DATA_PORTS},
    .press = press,
    .press_obstacle = press_obstacle,
    .tick = tick,
};
