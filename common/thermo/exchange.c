#include "common/thermo/exchange.h"

#include <math.h>

#define CONVECTION_SCALE 50.0
#define COLD_SKY_K 50.0
#define SHIELDING_MOLES_PER_L (20 / (GAS_CONSTANT * 273.15)) // air this dense hides the sky

typedef struct {
    double temperature_k, contact, heat_capacity;
} Body;

static bool is_in_space(const World *world, Place place) { return place_coord(&world->grid, place).y >= SPACE_HEIGHT; }

AtmosphereId atmosphere_around(const World *world, Place place) {
    const Block *block = place_block(&world->grid, place);
    if (block->present & block_clear_cells(block) & place_bit(place)) return block->atmospheres[place_slot(place)];
    if (!place_can_contain_atmos(&world->grid, place)) return NO_ID;
    double factor = 0;
    return sampled_at_place(world, place, block_coord(block, place_slot(place)).y, &factor);
}

// Each piece in turn closes a share of what is left of the gap. Returns the joules, and in `unlimited_j` what they
// would have been had no piece been stopped from overshooting.
static double convection_j(const Surface *surface, Body inside, Body outside, double *unlimited_j) {
    const double gap_k = inside.temperature_k - outside.temperature_k;
    const double conductance = CONVECTION_SCALE * inside.contact * outside.contact;
    const double kelvin_per_joule = 1 / inside.heat_capacity + 1 / outside.heat_capacity;
    double closed = 0, asked = 0;
    for (uint32_t i = 0; i < surface->count; i++) {
        const double joules_per_kelvin = conductance * surface->convection[i];
        asked += (1 - closed) * joules_per_kelvin;
        closed += (1 - closed) * maths_min(1, joules_per_kelvin * kelvin_per_joule);
    }
    *unlimited_j = asked * gap_k;
    return closed * gap_k / kelvin_per_joule;
}

static double radiation_j(const World *world, const Surface *surface, Body inside, AtmosphereId around) {
    const Atmospheres *atmospheres = &world->atmospheres;
    const double planet_k = planet_temperature_k(world, is_in_space(world, surface->place));
    if (surface->radiation == 0 || inside.temperature_k <= planet_k) return 0;
    double sky_k = planet_k < 1 ? COLD_SKY_K : planet_k;
    const double around_k = around == NO_ID ? 0 : atmosphere_temperature_k(atmospheres, around);
    if (around_k > sky_k) {
        const double density = atmosphere_total_moles(atmospheres, around) / atmospheres->volumes[around].total_l;
        sky_k += (around_k - sky_k) * maths_min(1, density / SHIELDING_MOLES_PER_L);
    }
    const double rate = radiation_rate(&world->radiation, inside.temperature_k - sky_k);
    return maths_min(inside.temperature_k * inside.heat_capacity / 2, surface->radiation * inside.contact * rate);
}

static Body body_of(const Atmospheres *atmospheres, AtmosphereId id) {
    return (Body){atmosphere_temperature_k(atmospheres, id), atmosphere_heat_contact(atmospheres, id),
                  atmosphere_heat_capacity(atmospheres, id)};
}

Exchanged exchange_through(World *world, End inside, const Surface *surface, double radiated_so_far_j, Via via) {
    assert(holds_enough_to_heat(world, inside));
    const Atmospheres *atmospheres = &world->atmospheres;
    const AtmosphereId around = atmosphere_around(world, surface->place);
    Body own = body_of(atmospheres, inside.atmosphere);
    own.temperature_k -= radiated_so_far_j / own.heat_capacity;
    const double radiated_j = radiation_j(world, surface, own, around);

    Exchanged moved = {0};
    double unlimited_j = 0;
    if (around != NO_ID && atmosphere_total_moles(atmospheres, around) > LEAST_HEATED_MOLES &&
        fabs(own.temperature_k - atmosphere_temperature_k(atmospheres, around)) > LEVEL_WITHIN_K) {
        Body outside = body_of(atmospheres, around);
        if (around == world->planet_atmosphere)
            outside.heat_capacity *=
                block_cell_volume_l(place_block(&world->grid, surface->place), place_slot(surface->place)) /
                CELL_VOLUME_L;
        const double joules = convection_j(surface, own, outside, &unlimited_j);
        if (joules != 0)
            moved.convected_j = transfer_heat_between(world, inside, end_of_place(world, surface->place), joules, via);
    }
    const double left_j = radiated_j - maths_max(unlimited_j, 0);
    if (left_j > LEAST_RADIATED_SHARE * own.temperature_k * own.heat_capacity) moved.radiated_j = left_j;
    return moved;
}

Exchanged exchange_heat(World *world, const Thing *thing, ThermalFactors factors, End inside, Place place) {
    if (!holds_enough_to_heat(world, inside)) return (Exchanged){0};
    const Surface surface = {place, &factors.convection, 1, factors.radiation};
    Exchanged moved = exchange_through(world, inside, &surface, 0, thing_via(thing));
    moved.radiated_j = -transfer_heat_by(world, inside, CAUSE_RADIATED, -moved.radiated_j, thing_via(thing));
    return moved;
}
