// Offers power by the planet's pressure and the wind, unless it stands indoors.
#include "common/base/maths.h"
#include "common/devices/device.h"
#include "common/things/power.h"

#define STILL_BELOW_KPA 1.0
#define LEAST_COUNTED_KPA 5.0
#define MOST_COUNTED_KPA 25.0

typedef struct {
    double wind;
} Turbine;

static void offer(World *world, Thing *turbine, double w_per_kpa, double most_w) {
    const Place place = thing_place(world, turbine);
    const double planet_kpa = atmosphere_pressure_kpa(&world->atmospheres, world->planet_atmosphere);
    const bool is_indoors = place_block(&world->grid, place)->indoors & place_bit(place);
    const bool is_in_wind =
        !is_indoors && planet_kpa >= STILL_BELOW_KPA && thing_coord(world, turbine).y < SPACE_HEIGHT;
    const double counted_kpa = maths_clamp(planet_kpa, LEAST_COUNTED_KPA, MOST_COUNTED_KPA);
    const double offer_w = maths_min(most_w, w_per_kpa * THING_STATE(Turbine, turbine)->wind * counted_kpa);
    power_set_offer(world, turbine, is_in_wind && thing_is_finished(turbine) ? offer_w : 0);
}

static const Member members[] = {
    POWER_GENERATION_FIELD,
    KEY_MEMBER("wind", Turbine, wind, .unit = UNIT_SHARE, .most = 1, .initial = 0.3),
    {0},
};

#define TURBINE(name, prefab_name, w_per_kpa, most_w)                                                                  \
    static void name##_offer(World *world, Thing *turbine) { offer(world, turbine, w_per_kpa, most_w); }               \
    const ThingType name##_type = {DEVICE(#name, prefab_name), STATE(Turbine, members), .traits = TRAIT(GENERATOR),    \
                                   .ports = {DATA_PORT},       .tick = name##_offer,    .update_offer = name##_offer}

TURBINE(wind_turbine, "StructureWindTurbine", 25, 1000);
TURBINE(upright_wind_turbine, "StructureUprightWindTurbine", 10, 500);
