#include "common/thermo/heat.h"

#include "common/thermo/cell_heat.h"
#include "common/thermo/exchange.h"
#include "common/thermo/pipe_contacts.h"
#include "common/thermo/sunlight.h"

#define SUNSHINE_DIVISOR 48.0
#define HALF_SUNSHINE_K 450.0
#define SUNSHINE_EXPONENT 3.2
#define LEAST_WARMED_KPA 6.3

static void heat_network(World *world, uint32_t pipe) {
    const Sleeper sleeper = {SLEEPERS_NETWORK_HEAT, pipe};
    const End inside = end_of_pipe(world, pipe);
    if (!holds_enough_to_heat(world, inside)) {
        sleeper_sleep(&world->sleepers, sleeper);
        return;
    }
    const PipeNetwork *network = network_with_contacts(world, pipe);
    double radiated_j = 0;
    bool is_level = true;
    for (uint32_t i = 0; i < network->contacts.count; i++) {
        const PipeContact *contact = &network->contacts.items[i];
        if (!pipe_contact_passes_heat(contact)) continue;
        const Surface surface = {contact->place, network->convections.items + contact->first, contact->count,
                                 contact->radiation};
        const Exchanged moved = exchange_through(world, inside, &surface, radiated_j, VIA_NOTHING);
        radiated_j += moved.radiated_j;
        is_level &= !anything_exchanged(moved);
    }
    transfer_heat_by(world, inside, CAUSE_RADIATED, -radiated_j, VIA_NOTHING);
    if (is_level) network_sleep_among_contacts(world, sleeper);
}

static void shine_on_vessel(World *world, const Thing *vessel, End inside, double solar_factor) {
    const double warmth = atmosphere_temperature_k(&world->atmospheres, inside.atmosphere) / HALF_SUNSHINE_K;
    const double falloff = warmth > 0 ? maths_exp(SUNSHINE_EXPONENT * maths_quick_log(warmth)) : 0;
    const double contact = atmosphere_heat_contact(&world->atmospheres, inside.atmosphere);
    const double gained_j = solar_factor * world->sky.day.irradiance * contact / (SUNSHINE_DIVISOR * (1 + falloff));
    transfer_heat_by(world, inside, CAUSE_SUN, gained_j, thing_via(vessel));
}

static void heat_vessel(World *world, Thing *vessel) {
    const Sleeper sleeper = {SLEEPERS_VESSEL_HEAT, vessel->pool_slot};
    const ThingType *type = vessel->type;
    const End inside = thing_end(world, vessel);
    const ThermalFactors factors =
        type->vessel_factors ? type->vessel_factors(world, vessel) : thing_thermal_factors(world, vessel);
    const bool is_insulated = factors.convection == 0 && factors.radiation == 0 && factors.solar == 0;
    if (is_insulated || !holds_enough_to_heat(world, inside)) {
        if (type->vessel_exchanged) type->vessel_exchanged(world, vessel, 0, 0);
        sleeper_sleep(&world->sleepers, sleeper);
        return;
    }
    const Place place = thing_place(world, vessel);
    const Exchanged moved = exchange_heat(world, vessel, factors, inside, place);
    if (type->vessel_exchanged) type->vessel_exchanged(world, vessel, moved.convected_j, moved.radiated_j);
    if (factors.solar > 0 && place_is_sunlit(world, place))
        shine_on_vessel(world, vessel, inside, factors.solar);
    else if (!anything_exchanged(moved))
        sleeper_sleep_beside(world, sleeper, place);
}

// A vessel that sleeps in the shade cannot watch every cell along its ray.
static void wake_vessels_if_shadows_moved(World *world) {
    const uint64_t version = sun_is_up(&world->sky) ? sunlight_version(world) : 0;
    if (version && version != world->vessels_sunlight_version)
        sleepers_wake_set(&world->sleepers, SLEEPERS_VESSEL_HEAT);
    world->vessels_sunlight_version = version;
}

void exchange_all_heat(World *world) {
    if (!world->rules.heat) return;
    heat_cells(world);
    FOR_EACH_AWAKE (pipe, &world->sleepers, SLEEPERS_NETWORK_HEAT, world->pipes.count) heat_network(world, pipe);
    wake_vessels_if_shadows_moved(world);
    FOR_EACH_AWAKE (slot, &world->sleepers, SLEEPERS_VESSEL_HEAT, world->pool.members.count) {
        if (type_has_port(pool_type_at(world, slot), PORT_VESSEL))
            heat_vessel(world, pool_thing_at(world, slot));
        else
            sleeper_sleep(&world->sleepers, (Sleeper){SLEEPERS_VESSEL_HEAT, slot});
    }
}

static double waste_heat_j(const Thing *device) {
    static const double joules_per_watt[] = {[WASTES_USUAL] = 0.2, [WASTES_LITTLE] = 0.05, [WASTES_NOTHING] = 0};
    if (!type_draws_power(device->type) || !thing_is_running(device)) return 0;
    const Bridge *bridge = device->type->bridge;
    return joules_per_watt[device->type->waste_heat] * (bridge ? bridge->draw_w(device) : device->draw_w);
}

static void warm_around(World *world, Thing *device) {
    const Sleeper sleeper = {SLEEPERS_WASTE_HEAT, device->pool_slot};
    const double heat_j = waste_heat_j(device);
    if (!(heat_j > 0)) {
        sleeper_sleep(&world->sleepers, sleeper);
        return;
    }
    const Place place = thing_place(world, device);
    const AtmosphereId around = atmosphere_around(world, place);
    if (around != NO_ID && atmosphere_pressure_kpa(&world->atmospheres, around) > LEAST_WARMED_KPA)
        transfer_heat_by(world, end_of_place(world, place), CAUSE_DEVICES, heat_j, thing_via(device));
    else
        sleeper_sleep_beside(world, sleeper, place);
}

void give_waste_heat(World *world) {
    if (!world->rules.heat) return;
    FOR_EACH_AWAKE (slot, &world->sleepers, SLEEPERS_WASTE_HEAT, world->pool.members.count)
        warm_around(world, pool_thing_at(world, slot));
}
