// Tells where the sun is, in its own axes, and whether it shines on its cell. It needs no power.
#include "common/devices/device.h"
#include "common/thermo/sunlight.h"

enum { MODE_DEFAULT, MODE_HORIZONTAL, MODE_VERTICAL };

typedef struct {
    int32_t mode;
} DaylightSensor;

static double read_light(const World *world, const Thing *sensor, Field field) {
    if (!coord_is_sunlit(world, thing_coord(world, sensor))) return 0;
    return field == FIELD_Activate ? 1 : world->sky.day.irradiance;
}

static double read_angle(const World *world, const Thing *sensor, Field field) {
    const Axes axes = fitting_axes(&sensor->fitting);
    const Direction sun = world->sky.sun;
    const bool is_vertical = field == FIELD_SolarAngle ? THING_STATE(DaylightSensor, sensor)->mode != MODE_HORIZONTAL
                                                       : field == FIELD_Vertical;
    if (is_vertical) return degrees_of_cosine(direction_dot(sun, axes.forward));
    // Sums with 0 turn -0 into 0, whose sign would otherwise choose between 180 and -180.
    const double horizontal =
        maths_atan2(0 - direction_dot(sun, axes.right), 0 + direction_dot(sun, axes.up)) / RADIANS_PER_DEGREE;
    return field == FIELD_Horizontal ? horizontal : 0 - horizontal;
}

// Its fields are computed when they are read, so this only tells observers to read them again.
static void tick(World *world, Thing *sensor) {
    if (!world->sky.day.has_sun) {
        idle_pool_slot(&world->things, sensor->pool_slot);
        return;
    }
    thing_changed(world, sensor);
}

static const Member members[] = {
    ON_FIELD,
    WRITABLE_FIELD(Mode, DaylightSensor, mode, MODE_DEFAULT, MODE_VERTICAL),
    OVERRULED_FIELD(Activate, read_light),
    COMPUTED_FIELD(SolarIrradiance, read_light),
    COMPUTED_FIELD(Horizontal, read_angle),
    COMPUTED_FIELD(Vertical, read_angle),
    COMPUTED_FIELD(SolarAngle, read_angle),
    {0},
};

const ThingType daylight_sensor_type = {
    DEVICE("daylight_sensor", "StructureDaylightSensor"),
    .traits = TRAIT(SENSOR) | TRAIT(IGNORES_ON),
    .starts_on = true,
    STATE(DaylightSensor, members),
    .ports = {DATA_PORT},
    .tick = tick,
};
