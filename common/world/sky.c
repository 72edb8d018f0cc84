#include "common/world/sky.h"

#include "common/world/world.h"

#include <math.h>
#include <strings.h>

#define MOON_IRRADIANCE 1367.0
#define MIDNIGHT_DEGREES 270.0

// A noon of 0 K is as cold as the night.
static const struct {
    const char *name;
    double irradiance, noon_k;
    bool blends_at_dusk;
} climates[] = {
    {"mimas", 14.9, 0, false}, {"mars", 591, 281.29, true}, {"europa", 50.5, 134, false},
    {"venus", 2637, 0, false}, {"vulcan", 949, 975, false},
};

Day day_of_planet(const char *name, double night_k) {
    Day day = {.has_sun = true,
               .ticks = DEFAULT_DAY_TICKS,
               .irradiance = MOON_IRRADIANCE,
               .night_k = night_k,
               .noon_k = night_k};
    for (size_t i = 0; name && i < COUNT_OF(climates); i++) {
        if (strcasecmp(name, climates[i].name) != 0) continue;
        day.irradiance = climates[i].irradiance;
        day.blends_at_dusk = climates[i].blends_at_dusk;
        if (climates[i].noon_k > 0) day.noon_k = climates[i].noon_k;
    }
    return day;
}

// Exact at the quarters, so that a sun on the horizon is not just above it.
static double sine_of_degrees(double degrees) {
    return fmod(degrees, 180) == 0 ? 0 : maths_sin(degrees * RADIANS_PER_DEGREE);
}

static Direction direction_at(const Day *day, double degrees) {
    const double height = sine_of_degrees(degrees);
    if (day->tilt_degrees == 0) return (Direction){sine_of_degrees(degrees + 90), height, 0};
    return (Direction){sine_of_degrees(degrees + 90), height * sine_of_degrees(day->tilt_degrees + 90),
                       height * sine_of_degrees(day->tilt_degrees)};
}

// From 0 at night to 1 at noon.
static double warmth(const Sky *sky) {
    if (!sky->day.blends_at_dusk) {
        if (!sun_is_up(sky)) return 0;
        const double climb = 1 - sun_zenith_degrees(sky) / 90;
        return climb * climb * (3 - 2 * climb);
    }
    const double dusk = (sun_zenith_degrees(sky) - 70) / 40;
    if (dusk <= 0 || dusk >= 1) return dusk <= 0;
    return dusk < 0.5 ? maths_cos(dusk * MATHS_PI / 2) : 1 - maths_sin(dusk * MATHS_PI / 2);
}

double day_temperature_k(const Day *day, double degrees) {
    const Sky sky = {.day = *day, .sun = direction_at(day, degrees)};
    return day->night_k + (day->noon_k - day->night_k) * warmth(&sky);
}

static void set_planet_temperature(World *world, double temperature_k) {
    const double energy_j = temperature_k * gas_heat_capacity(&world->planet);
    if (energy_j == world->planet.energy_j) return;
    if (world->ticking) open_rooms_book_warming(world, energy_j - world->planet.energy_j);
    world->planet.energy_j = energy_j;
    atmosphere_write(&world->atmospheres, world->planet_atmosphere, &world->planet);
    world->sky.planet_changes++;
    world->things.draws_are_current = false;
    sleepers_wake_site(&world->sleepers, SITE_PLANET);
    for (uint32_t i = 0; i < world->rooms.count; i++)
        if (world->rooms.items[i].reads_planet) mark_changed(&world->changes, CHANGED_ROOM, i);
}

static void move_shadows(Sky *sky) {
    const double degrees = sky->day.ticks ? floor(sky->angle_degrees) + 0.5 : sky->angle_degrees;
    if (sky->shadow_moves && degrees == sky->ray_degrees) return;
    sky->ray_degrees = degrees;
    sky->ray = direction_at(&sky->day, degrees);
    sky->shadow_moves++;
}

void sky_set_time(World *world, uint64_t tick) {
    Sky *sky = &world->sky;
    const Day *day = &sky->day;
    if (!day->has_sun) {
        sky->angle_degrees = MIDNIGHT_DEGREES;
        sky->sun = (Direction){0, -1, 0};
        return;
    }
    const double turned = day->ticks ? 360.0 * (double)(tick % day->ticks) / day->ticks : 0;
    sky->angle_degrees = fmod(day->start_degrees + turned + 360, 360);
    sky->sun = direction_at(day, sky->angle_degrees);
    if (sun_is_up(sky)) move_shadows(sky);
    if (day->noon_k != day->night_k)
        set_planet_temperature(world, day->night_k + (day->noon_k - day->night_k) * warmth(sky));
}
