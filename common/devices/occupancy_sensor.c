// Reads how many players are in its room. There are none here, so commands say how many, through Players.
#include "common/devices/device.h"

enum { MOST_PLAYERS = 1000 };

typedef struct {
    int32_t players;
} OccupancySensor;

static double read_field(const World *world, const Thing *sensor, Field field) {
    (void)world;
    const int32_t players = THING_STATE(OccupancySensor, sensor)->players;
    return field == FIELD_Quantity ? players : players > 0;
}

static const Member members[] = {
    WRITABLE_FIELD(Players, OccupancySensor, players, 0, MOST_PLAYERS),
    COMPUTED_FIELD(Activate, read_field),
    COMPUTED_FIELD(Quantity, read_field),
    {0},
};

const ThingType occupancy_sensor_type = {
    DEVICE("occupancy_sensor", "StructureOccupancySensor"),
    STATE(OccupancySensor, members),
    .traits = TRAIT(SENSOR),
    .ports = {DATA_PORT},
};
