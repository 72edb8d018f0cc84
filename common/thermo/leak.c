#include "common/thermo/leak.h"

#include "common/thermo/damage_alarms.h"
#include "common/thermo/ice.h"
#include "common/thermo/phase.h"
#include "common/thermo/pipe_damage.h"
#include "common/things/idling.h"

#include <math.h>

#define DRAINED_TO_SHARE 0.99
#define LEAKED_SHARE 0.1

typedef struct {
    End network, cell;
    Place place;
    double piece_l, across_kpa; // positive when the network has the higher pressure
    Via via;
} Leak;

// Each of these returns whether anything moved.
static bool shed_ice(World *world, const Leak *leak) {
    SpeciesSet stacks = 0;
    FOR_EACH_BIT (species, frozen_species(world, leak->network.atmosphere))
        if (atmosphere_moles(&world->atmospheres, leak->network.atmosphere, (Species)species) >= ICE_STACK_MOLES)
            stacks |= 1U << species;
    if (stacks) ice_freeze_into(world, leak->network, stacks, leak->place, leak->via);
    return stacks;
}

static bool drain_liquid(World *world, const Leak *leak) {
    const Atmospheres *atmospheres = &world->atmospheres;
    const AtmosphereId inside = leak->network.atmosphere, cell = leak->cell.atmosphere;
    const double held_l = atmosphere_liquid_l(atmospheres, inside), volume_l = atmospheres->volumes[inside].total_l;
    if (held_l == 0) return false;
    const double wanted_l = held_l > volume_l ? held_l - DRAINED_TO_SHARE * volume_l : leak->piece_l;
    const double room_l = atmospheres->volumes[cell].total_l - atmosphere_occupied_l(atmospheres, cell);
    const double fraction = maths_min(wanted_l, room_l) / held_l;
    return transfer_fraction(world, leak->network, leak->cell, MATTER_LIQUID, fraction, leak->via);
}

static bool let_gas_through(World *world, const Leak *leak, double limit_kpa) {
    const Atmospheres *atmospheres = &world->atmospheres;
    const double across_kpa = fabs(leak->across_kpa);
    if (across_kpa <= ONE_ATMOSPHERE_KPA) return transfer_mix(world, leak->network, leak->cell, MATTER_GAS, leak->via);
    const End from = leak->across_kpa > 0 ? leak->network : leak->cell;
    const End to = leak->across_kpa > 0 ? leak->cell : leak->network;
    const double temperature_k = atmosphere_temperature_k(atmospheres, from.atmosphere);
    if (!(temperature_k > 0)) return false;
    const Volume network = atmospheres->volumes[leak->network.atmosphere];
    const double least_l = maths_min(network.gas_l, atmospheres->volumes[leak->cell.atmosphere].gas_l);
    const double driving_kpa = maths_max(across_kpa - limit_kpa, LEAKED_SHARE * across_kpa);
    double moles = driving_kpa * least_l / (GAS_CONSTANT * temperature_k);
    if (across_kpa <= limit_kpa)
        moles = maths_min(moles, atmosphere_total_moles(atmospheres, leak->network.atmosphere) * leak->piece_l /
                                     network.total_l);
    return transfer_moles(world, from, to, MATTER_GAS, moles, leak->via);
}

void piece_leak(World *world, Thing *piece) {
    const uint32_t pipe = piece->pipes[PORT_OWN];
    if (thing_is_burst(piece)) alarm_of_burst(world, piece);
    if (!thing_is_burst(piece) || !world->rules.damage || pipe == NO_ID) {
        idle_pool_slot(&world->things, piece->pool_slot);
        return;
    }
    const Place place = piece_exposed_place(world, piece);
    if (place == NO_ID) return;
    Leak leak = {end_of_pipe(world, pipe), end_of_place(world, place), place, piece_volume_l(piece), 0,
                 thing_via(piece)};
    leak.across_kpa = overpressure_kpa(world, leak.network.atmosphere, place);
    bool moved = shed_ice(world, &leak);
    moved |= drain_liquid(world, &leak);
    moved |= let_gas_through(world, &leak, network_limit_kpa(world, pipe));
    // Another of its cells would take over without notice if its own were freed.
    if (!moved && place == thing_place(world, piece)) thing_try_idling(world, piece, leak.network, leak.cell);
}
