// Burns gas from its input, and offers a part of the heat as power. It runs without power of its own.
#include "common/devices/machine.h"
#include "common/devices/steps.h"
#include "common/gas/fire.h"
#include "common/thermo/exchange.h"
#include "common/thermo/fire.h"
#include "common/things/power.h"

#define VESSEL_L 10
#define BURNT_SHARE 0.9
#define EFFICIENCY 0.17
#define AREA 8.44
#define LEAST_FUEL_KPA 0.001
#define LEAST_AROUND_KPA 19.998
#define COLDEST_AROUND_K 276.15
#define HOTTEST_AROUND_K 330.15

enum { TICKS_ENDURED = 5 };

typedef struct {
    int32_t bad_ticks; // in a row, in surroundings that it cannot bear
} GasGenerator;

static bool bears_surroundings(World *world, Thing *thing) {
    const AtmosphereId around = atmosphere_around(world, thing_place(world, thing));
    if (around == NO_ID) return false;
    const double around_k = atmosphere_temperature_k(&world->atmospheres, around);
    return atmosphere_pressure_kpa(&world->atmospheres, around) >= LEAST_AROUND_KPA && around_k >= COLDEST_AROUND_K &&
           around_k <= HOTTEST_AROUND_K;
}

// Returns the power to offer.
static double generate(World *world, Thing *thing) {
    GasGenerator *generator = THING_STATE(GasGenerator, thing);
    Side in;
    if (!machine_is_sound_or_idles(world, thing) || !side_of_port(world, thing, PORT_INPUT, &in)) return 0;
    const Passage inlet = passage_of(world, thing, PORT_INPUT, PORT_VESSEL);
    transfer_fraction(world, inlet.to, port_end(world, thing, PORT_OUTPUT), MATTER_ALL, 1, inlet.via);
    if (!thing->on || !thing_is_finished(thing)) {
        idle_pool_slot(&world->things, thing->pool_slot);
        return 0;
    }
    generator->bad_ticks = bears_surroundings(world, thing) ? 0 : generator->bad_ticks + 1;
    thing_changed(world, thing);
    if (in.pressure_kpa < LEAST_FUEL_KPA || generator->bad_ticks >= TICKS_ENDURED) {
        thing_write(world, thing, FIELD_On, 0);
        return 0;
    }
    move_moles(&inlet, MATTER_ALL, moles_for(ONE_ATMOSPHERE_KPA, VESSEL_L, in.temperature_k));
    const double offer_w = EFFICIENCY * fmax(0, burn_share(world, inlet.to, BURNT_SHARE, inlet.via));
    transfer_heat_by(world, inlet.to, CAUSE_DEVICES, -offer_w, inlet.via);
    return offer_w;
}

// While a world loads: what its first tick will give, so that what lies beyond a transformer does not start without
// power.
static void update_offer(World *world, Thing *thing) {
    Side in;
    if (!thing->on || !thing_is_finished(thing) || !world->rules.fire || !machine_has_networks(thing)) return;
    if (!side_of_port(world, thing, PORT_INPUT, &in) || in.pressure_kpa < LEAST_FUEL_KPA) return;
    Gas change;
    if (!fire_plan_share(&world->phases, &world->atmospheres, in.end.atmosphere, BURNT_SHARE, &change).changed) return;
    const double held_moles = atmosphere_total_moles(&world->atmospheres, in.end.atmosphere);
    const double drawn_share = fmin(1, moles_for(ONE_ATMOSPHERE_KPA, VESSEL_L, in.temperature_k) / held_moles);
    power_set_offer(world, thing, EFFICIENCY * fmax(0, change.energy_j) * drawn_share);
}

static void tick(World *world, Thing *thing) { power_set_offer(world, thing, generate(world, thing)); }

static void written(World *world, Thing *thing, Field field, double before) {
    (void)world;
    if (field == FIELD_On && thing->on != before) THING_STATE(GasGenerator, thing)->bad_ticks = 0;
}

static ThermalFactors factors(const World *world, const Thing *thing) {
    ThermalFactors own = thing_thermal_factors(world, thing);
    if (!thing->on || thing->fitting.has_own_thermal) return own;
    own.convection = AREA * 0.28 * (0.01 + 0.000066 * atmosphere_pressure_kpa(&world->atmospheres, thing->atmosphere));
    own.radiation = own.convection;
    return own;
}

static const Member members[] = {
    POWER_GENERATION_FIELD,
    SAVED_MEMBER("bad_ticks", GasGenerator, bad_ticks, .most = TICKS_ENDURED),
    {0},
};

const ThingType gas_generator_type = {
    DEVICE("gas_generator", "StructureGasGenerator"),
    STATE(GasGenerator, members),
    .traits = TRAIT(GENERATOR) | TRAIT(BURNER),
    .draw_w = 30,
    .thermal = {0.084, 0.084, 0.844},
    .ports = {INPUT_AND_OUTPUT_PORTS, VESSEL_PORT(VESSEL_L), POWER_AND_DATA_PORTS},
    .readings = {READINGS_OF(OWN, VESSEL)},
    .limit = "it is burning no fuel",
    .tick = tick,
    .update_offer = update_offer,
    .written = written,
    .vessel_factors = factors,
};
