// The sun's course, and the planet's temperature under it. Where the sun stands follows from the tick alone.
#pragma once

#include "common/base/direction.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct World World;

enum { DEFAULT_DAY_TICKS = 2400, MAX_DAY_TICKS = 1000000000 };
#define MAX_IRRADIANCE 1e6

// What a world file says of the day. All zeros is a night that never ends. This is saved.
typedef struct {
    bool has_sun;
    bool blends_at_dusk; // as Mars does; other planets warm as the sun climbs
    uint32_t ticks;      // 0 holds the sun at its starting angle
    double start_degrees, tilt_degrees;
    double irradiance; // W/m²
    double night_k, noon_k;
} Day;

typedef struct {
    Day day;
    // Worked out from the day and the tick.
    double angle_degrees;    // along its course, from sunrise
    Direction sun;           // towards it
    double ray_degrees;      // the angle along which shadows are cast: the middle of the sun's whole degree
    Direction ray;           // and its direction
    uint64_t shadow_moves;   // rises whenever `ray` changes by day
    uint64_t planet_changes; // rises whenever the planet's temperature does
} Sky;

// The usual day of a planet, by its name in any letter case; NULL or any other name gives the Moon's sun, and no
// warming.
Day day_of_planet(const char *name, double night_k);

// The planet's temperature when the sun is so many degrees past its rising.
double day_temperature_k(const Day *day, double degrees);

// Puts the sun where it is once `tick` ticks have run, and gives the planet its temperature.
void sky_set_time(World *world, uint64_t tick);

static inline bool sky_moves(const Sky *sky) { return sky->day.has_sun && sky->day.ticks; }
static inline bool sun_is_up(const Sky *sky) { return sky->sun.y > 0; }
static inline double sun_zenith_degrees(const Sky *sky) { return degrees_of_cosine(sky->sun.y); }
