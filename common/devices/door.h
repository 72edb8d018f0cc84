// What every door shares, the force field included.
#pragma once

#include "common/devices/device.h"

enum { DOOR_MODE_OPERATE, DOOR_MODE_LOGIC };

// The start of every door's struct.
typedef struct {
    double setting;
    int32_t mode;
    bool open, always_block_air;
} Door;

static inline Door *door_of(const Thing *door) { return thing_state_of_size(door, door->type->state_size); }

double door_read_idle(const World *world, const Thing *door, Field field);
void door_written(World *world, Thing *door, Field field, double before);
bool door_ignores_rewrite(const Thing *door, Field field);
const char *door_press_obstacle(const World *world, const Thing *door);
void door_press(World *world, Thing *door);

#define DOOR_MEMBERS                                                                                                   \
    WRITABLE_FIELD(Open, Door, open, 0, 1), WRITABLE_FIELD(Mode, Door, mode, DOOR_MODE_OPERATE, DOOR_MODE_LOGIC),      \
        WRITABLE_FIELD(Setting, Door, setting, 0, 1), COMPUTED_FIELD(Idle, door_read_idle),                            \
        KEY_MEMBER("always_block_air", Door, always_block_air)

// Begins the ThingType of a door.
#define DOOR(type_name, prefab_name, more_traits)                                                                      \
    DEVICE(type_name, prefab_name), .traits = TRAIT(DOOR) | (more_traits), .stands = STANDS_ON_FACE,                   \
                                    .finished_state = 1, .starts_on = true, .ports = {POWER_AND_DATA_PORTS},           \
                                    .press = door_press, .press_obstacle = door_press_obstacle
