#include "common/devices/steps.h"

#include "common/devices/pipe_device.h"
#include "common/thermo/exchange.h"

#define MOST_DRAINED_SHARE 0.99
#define LEAST_GAS_ROOM_L 0.1
#define POOLED_WITHIN_SHARE 1e-12
#define LIQUID_STROKE_L 0.25
#define REGULATED_SHARE 0.25 // of what would level the two sides

static End end_at(const World *world, const Thing *machine, Port port) {
    assert(port <= PORT_VESSEL);
    return port == PORT_VESSEL ? thing_end(world, machine) : end_of_pipe(world, machine->pipes[port]);
}

Passage passage_of(World *world, const Thing *machine, Port from, Port to) {
    return (Passage){world, end_at(world, machine, from), end_at(world, machine, to), thing_via(machine)};
}

static bool is_whole(const Passage *way) { return way->from.atmosphere != NO_ID && way->to.atmosphere != NO_ID; }
static double volume_l(const Passage *way, End end) { return way->world->atmospheres.volumes[end.atmosphere].total_l; }

static double liquid_l(const Passage *way, End end) {
    return atmosphere_liquid_l(&way->world->atmospheres, end.atmosphere);
}

static bool read_sides(const Passage *way, Side *in, Side *out) {
    return side_of_end(way->world, way->from, in) && side_of_end(way->world, way->to, out);
}

double gas_to_level_moles(const Passage *way, double most_kpa) {
    Side in, out;
    if (!read_sides(way, &in, &out) || in.pressure_kpa <= out.pressure_kpa) return 0;
    out.pressure_kpa = fmax(out.pressure_kpa, in.pressure_kpa - most_kpa);
    return levelling_moles(&in, &out);
}

double liquid_to_level_l(const Passage *way) {
    const double from_l = volume_l(way, way->from), to_l = volume_l(way, way->to);
    return fmax(0, (liquid_l(way, way->from) * to_l - liquid_l(way, way->to) * from_l) / (from_l + to_l));
}

bool move_liquid(const Passage *way, double litres) {
    if (!is_whole(way) || liquid_l(way, way->from) == 0) return false;
    const double fraction = litres / liquid_l(way, way->from);
    return transfer_fraction(way->world, way->from, way->to, MATTER_LIQUID, fraction, way->via);
}

bool move_moles(const Passage *way, MatterState state, double moles) {
    return transfer_moles(way->world, way->from, way->to, state, moles, way->via);
}

bool move_litres(const Passage *way, MatterState state, double litres) {
    return is_whole(way) &&
           transfer_fraction(way->world, way->from, way->to, state, litres / volume_l(way, way->from), way->via);
}

bool level_gas_by(const Passage *way, double most_kpa) {
    return move_moles(way, MATTER_GAS, gas_to_level_moles(way, most_kpa));
}

bool level_gas(const Passage *way) { return level_gas_by(way, INFINITY); }
bool level_liquid(const Passage *way) { return is_whole(way) && move_liquid(way, liquid_to_level_l(way)); }

bool level_liquid_and_gas(const Passage *way) {
    const bool moved_liquid = level_liquid(way);
    return level_gas(way) || moved_liquid;
}

bool pool_liquids(const Passage *way) {
    if (!is_whole(way)) return false;
    const Atmospheres *atmospheres = &way->world->atmospheres;
    const AtmosphereId a = way->from.atmosphere, b = way->to.atmosphere;
    const double a_share = volume_l(way, way->from) / (volume_l(way, way->from) + volume_l(way, way->to));
    bool moved = false;
    FOR_EACH_BIT (liquid, atmosphere_liquids(atmospheres, a).species | atmosphere_liquids(atmospheres, b).species) {
        const double in_a = atmosphere_moles(atmospheres, a, (Species)liquid);
        const double in_b = atmosphere_moles(atmospheres, b, (Species)liquid);
        const double excess = in_a - a_share * (in_a + in_b);
        if (fabs(excess) <= POOLED_WITHIN_SHARE * (in_a + in_b)) continue;
        const Passage flow = excess > 0 ? *way : passage_reversed(*way);
        const double fraction = excess > 0 ? excess / in_a : -excess / in_b;
        moved |= transfer_species(flow.world, flow.from, flow.to, 1U << liquid, fraction, flow.via);
    }
    return moved;
}

bool drain(const Passage *way, double litres) {
    if (!is_whole(way)) return false;
    const double to_l = volume_l(way, way->to);
    const double room_l = fmin(MOST_DRAINED_SHARE * to_l, to_l - LEAST_GAS_ROOM_L - liquid_l(way, way->to));
    return move_liquid(way, fmin(litres, room_l));
}

bool drain_half(const Passage *way) {
    return is_whole(way) && drain(way, fmin(STROKE_VOLUME_L, liquid_l(way, way->from) / 2));
}

bool regulate_gas(const Passage *way, Regulation regulation, double setting_kpa) {
    Side in, out;
    if (!read_sides(way, &in, &out)) return false;
    const double wanted = regulation == HOLDS_OUTPUT
                              ? moles_for(setting_kpa - out.pressure_kpa, out.gas_l, in.temperature_k)
                              : moles_for(in.pressure_kpa - setting_kpa, in.gas_l, in.temperature_k);
    // It pumps slowly against the pressure, and lets gas through faster with it.
    const double most = fmax(moles_for(ONE_ATMOSPHERE_KPA, STROKE_VOLUME_L, in.temperature_k),
                             REGULATED_SHARE * levelling_moles(&in, &out));
    return move_moles(way, MATTER_GAS, fmin(most, wanted));
}

bool regulate_liquid(const Passage *way, Regulation regulation, double setting_percent) {
    if (!is_whole(way)) return false;
    const End held = regulation == HOLDS_OUTPUT ? way->to : way->from;
    const double lacking_l = setting_percent / WHOLE_PERCENT * volume_l(way, held) - liquid_l(way, held);
    const double most_l = fmax(LIQUID_STROKE_L, REGULATED_SHARE * liquid_to_level_l(way));
    return move_liquid(way, fmin(most_l, regulation == HOLDS_OUTPUT ? lacking_l : -lacking_l));
}

bool exchange(const Passage *way, double j_per_k) {
    if (!holds_enough_to_heat(way->world, way->from) || !holds_enough_to_heat(way->world, way->to)) return false;
    const Atmospheres *atmospheres = &way->world->atmospheres;
    const AtmosphereId a = way->from.atmosphere, b = way->to.atmosphere;
    const double gap_k = atmosphere_temperature_k(atmospheres, a) - atmosphere_temperature_k(atmospheres, b);
    if (fabs(gap_k) <= LEVEL_WITHIN_K) return false;
    const double contact = atmosphere_heat_contact(atmospheres, a) * atmosphere_heat_contact(atmospheres, b);
    const double levelling_j = levelling_heat_j(fabs(gap_k), atmosphere_heat_capacity(atmospheres, a),
                                                atmosphere_heat_capacity(atmospheres, b));
    const double joules = fmin(levelling_j, j_per_k * contact * fabs(gap_k));
    return transfer_heat_between(way->world, way->from, way->to, copysign(joules, gap_k), way->via) != 0;
}
