#include "common/thermo/pipe_damage.h"

#include "common/thermo/breaking.h"
#include "common/thermo/damage_alarms.h"
#include "common/thermo/exchange.h"
#include "common/thermo/phase.h"
#include "common/thermo/pipe_contacts.h"

#include <math.h>

#define FROZEN_MOLES_PER_L 0.05
#define MOST_LIQUID_SHARE 0.02
#define MOST_DAMAGE 10.0
#define TANK_DAMAGE 5.0

double network_limit_kpa(const World *world, uint32_t pipe) {
    return pipe != NO_ID && world->pipes.items[pipe].is_for_liquid ? LIQUID_LIMIT_KPA : GAS_LIMIT_KPA;
}

Place piece_exposed_place(World *world, const Thing *piece) {
    Coord cells[MAX_SHARING_CELLS];
    const unsigned count = fitting_cells(&piece->fitting, thing_coord(world, piece), cells);
    for (unsigned i = 0; i < count; i++)
        if (can_contain_atmos(&world->grid, cells[i])) return grid_make(&world->grid, cells[i]);
    return NO_ID;
}

double overpressure_kpa(const World *world, AtmosphereId inside, Place place) {
    return atmosphere_felt_pressure_kpa(&world->atmospheres, inside) -
           atmosphere_pressure_kpa(&world->atmospheres, atmosphere_around(world, place));
}

// 0 for a piece that is not exposed.
static double across_piece_kpa(World *world, const PipeNetwork *network, const Thing *piece) {
    const Place place = piece_exposed_place(world, piece);
    return place == NO_ID ? 0 : fabs(overpressure_kpa(world, network->atmosphere, place));
}

// The pieces that could be the next victim, each the newest of its equals.
typedef struct {
    Thing *last_victim, *most_damaged, *strained, *unburst;
} Candidates;

static Candidates find_candidates(World *world, uint32_t pipe) {
    const PipeNetwork *network = &world->pipes.items[pipe];
    Candidates found = {0};
    for (uint32_t i = network->fixtures.refs.count; i-- > 0;) {
        Thing *piece = thing_of(&world->things, network->fixtures.refs.items[i]);
        if (!piece || !type_is_piece(piece->type)) continue;
        if (!found.strained && across_piece_kpa(world, network, piece) > network_limit_kpa(world, pipe))
            found.strained = piece;
        if (thing_is_burst(piece)) continue;
        if (!found.unburst) found.unburst = piece;
        const bool is_last_victim = piece->serial == network->victim_serial;
        const bool is_worse = piece->health < (found.most_damaged ? found.most_damaged->health : FULL_HEALTH);
        if (!(is_last_victim || is_worse) || piece_exposed_place(world, piece) == NO_ID) continue;
        if (is_last_victim) found.last_victim = piece;
        if (is_worse) found.most_damaged = piece;
    }
    return found;
}

static Thing *victim_among(Candidates found) {
    if (found.last_victim) return found.last_victim;
    if (found.most_damaged) return found.most_damaged;
    return found.strained ? found.strained : found.unburst;
}

// Returns whether that changed anything.
static bool harm_victim(World *world, uint32_t pipe, Thing *victim, double damage, Harm harm) {
    alarm_of_harm(world, subject_of(SUBJECT_PIPE, pipe), harm);
    if (!victim || thing_is_burst(victim)) return false;
    world->pipes.items[pipe].victim_serial = victim->serial;
    mark_changed(&world->changes, CHANGED_PIPE, pipe);
    thing_harm(world, victim, damage, harm);
    return true;
}

// It may say yes for a piece whose first exposed cell says no.
static bool may_be_strained(const World *world, const PipeNetwork *network, double limit_kpa) {
    const double inside_kpa = atmosphere_felt_pressure_kpa(&world->atmospheres, network->atmosphere);
    for (uint32_t i = 0; i < network->contacts.count; i++) {
        const AtmosphereId around = atmosphere_around(world, network->contacts.items[i].place);
        if (around != NO_ID && fabs(inside_kpa - atmosphere_pressure_kpa(&world->atmospheres, around)) > limit_kpa)
            return true;
    }
    return false;
}

static bool test_pressure(World *world, uint32_t pipe) {
    const PipeNetwork *network = network_with_contacts(world, pipe);
    const double limit_kpa = network_limit_kpa(world, pipe);
    if (!may_be_strained(world, network, limit_kpa)) return false;
    const Candidates found = find_candidates(world, pipe);
    if (!found.strained) return false;
    Thing *victim = victim_among(found);
    const double across_kpa = across_piece_kpa(world, network, victim);
    if (!(across_kpa > limit_kpa)) return false;
    const double damage = maths_clamp(maths_log2(across_kpa / limit_kpa), 0.2, MOST_DAMAGE);
    return harm_victim(world, pipe, victim, damage, (Harm){HARM_PRESSURE, across_kpa, limit_kpa});
}

Harm network_pressure(const World *world, uint32_t pipe) {
    const double inside_kpa = atmosphere_felt_pressure_kpa(&world->atmospheres, world->pipes.items[pipe].atmosphere);
    return (Harm){HARM_PRESSURE, inside_kpa, network_limit_kpa(world, pipe)};
}

Harm network_frost(const World *world, uint32_t pipe) {
    const AtmosphereId id = world->pipes.items[pipe].atmosphere;
    Harm frost = {HARM_FROST, 0, FROZEN_MOLES_PER_L * world->atmospheres.volumes[id].total_l};
    if (atmosphere_total_moles(&world->atmospheres, id) <= frost.limit) return frost;
    FOR_EACH_BIT (species, frozen_species(world, id))
        frost.amount += atmosphere_moles(&world->atmospheres, id, (Species)species);
    return frost;
}

static double harmful_liquid_share(const World *world, uint32_t pipe) {
    const PipeNetwork *network = &world->pipes.items[pipe];
    return network->is_for_liquid ? 0 : atmosphere_liquid_share(&world->atmospheres, network->atmosphere);
}

Harm network_liquid(const World *world, uint32_t pipe) {
    return (Harm){HARM_LIQUID, 100 * harmful_liquid_share(world, pipe), 100 * MOST_LIQUID_SHARE};
}

static bool test_frost(World *world, uint32_t pipe) {
    const Harm frost = network_frost(world, pipe);
    if (frost.amount <= frost.limit) return false;
    const double damage = maths_clamp(maths_log2(frost.amount / frost.limit), 0.5, MOST_DAMAGE);
    return harm_victim(world, pipe, victim_among(find_candidates(world, pipe)), damage, frost);
}

static bool test_liquid(World *world, uint32_t pipe) {
    if (harmful_liquid_share(world, pipe) <= MOST_LIQUID_SHARE) return false;
    const Harm liquid = network_liquid(world, pipe);
    const double damage = maths_clamp(maths_log10(liquid.amount) - 0.8, 0.2, MOST_DAMAGE);
    return harm_victim(world, pipe, victim_among(find_candidates(world, pipe)), damage, liquid);
}

// A network that is only a volume has no piece to harm, but the pipes that it stands for would burst in the game.
static void warn_of_bare_network(World *world, uint32_t pipe) {
    if (end_of_pipe(world, pipe).atmosphere == NO_ID) return;
    const Harm loads[] = {network_pressure(world, pipe), network_frost(world, pipe), network_liquid(world, pipe)};
    for (size_t i = 0; i < COUNT_OF(loads); i++)
        if (loads[i].amount > loads[i].limit) alarm_of_harm(world, subject_of(SUBJECT_PIPE, pipe), loads[i]);
}

static void test_network(World *world, uint32_t pipe) {
    const Sleeper sleeper = {SLEEPERS_NETWORK_DAMAGE, pipe};
    if (!world->pipes.items[pipe].piece_volume_l) {
        warn_of_bare_network(world, pipe);
        sleeper_sleep(&world->sleepers, sleeper);
        return;
    }
    bool harmed = test_pressure(world, pipe);
    harmed |= test_frost(world, pipe);
    harmed |= test_liquid(world, pipe);
    // One that has just changed is likely to again, so sleeping would not be worth its cost.
    const bool exchanges_heat = world->rules.heat && sleeper_is_awake(&world->sleepers, SLEEPERS_NETWORK_HEAT, pipe);
    if (!harmed && !exchanges_heat && !world->pipes.items[pipe].needs_clean_up)
        network_sleep_among_contacts(world, sleeper);
}

Harm tank_pressure(World *world, Thing *tank) {
    const Place place = thing_place(world, tank);
    const double own_limit_kpa = tank->fitting.max_pressure_kpa;
    const double limit_kpa = own_limit_kpa > 0 ? own_limit_kpa : network_limit_kpa(world, tank->pipes[PORT_OWN]);
    const double across_kpa = place_can_contain_atmos(&world->grid, place)
                                  ? fabs(overpressure_kpa(world, tank->atmosphere, place))
                                  : atmosphere_felt_pressure_kpa(&world->atmospheres, tank->atmosphere);
    return (Harm){HARM_PRESSURE, across_kpa, limit_kpa};
}

static void test_tank(World *world, Thing *tank) {
    const Sleeper sleeper = {SLEEPERS_TANK_DAMAGE, tank->pool_slot};
    if (thing_is_burst(tank)) {
        alarm_of_burst(world, tank);
        sleeper_sleep(&world->sleepers, sleeper);
        return;
    }
    const Harm pressure = tank_pressure(world, tank);
    if (pressure.amount >= pressure.limit) {
        alarm_of_harm(world, subject_of_thing(tank), pressure);
        thing_harm(world, tank, TANK_DAMAGE, pressure);
    } else if (!tank->needs_clean_up) {
        sleeper_sleep_beside(world, sleeper, thing_place(world, tank));
    }
}

void harm_pipes_and_tanks(World *world) {
    if (!world->rules.damage) return;
    FOR_EACH_AWAKE (slot, &world->sleepers, SLEEPERS_TANK_DAMAGE, world->pool.members.count) {
        if (pool_type_at(world, slot)->traits & TRAIT(TANK))
            test_tank(world, pool_thing_at(world, slot));
        else
            sleeper_sleep(&world->sleepers, (Sleeper){SLEEPERS_TANK_DAMAGE, slot});
    }
    FOR_EACH_AWAKE (pipe, &world->sleepers, SLEEPERS_NETWORK_DAMAGE, world->pipes.count) test_network(world, pipe);
}
