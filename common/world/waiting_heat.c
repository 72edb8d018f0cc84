#include "common/world/waiting_heat.h"

#include "common/base/maths.h"
#include "common/world/world.h"

#include <math.h>

// As shares of the energy of one cell, and of the whole zone: at room temperature, 1.5 K and 0.15 K.
#define MOST_SHARED 5e-3
#define MOST_WAITING 5e-4
enum { CELLS_PER_TICK_OF_WAITING = 8, MOST_TICKS_OF_WAITING = 64 };

bool zone_shares_heat(const World *world, const Zone *zone) {
    return world->rules.heat && !zone->spans_rooms && !zone->is_stale;
}

bool try_to_share_heat(World *world, AtmosphereId cell, double energy_j) {
    Zone *zone = sealed_zone_of(&world->zones, cell);
    if (!zone || zone->count == 1 || !zone_shares_heat(world, zone)) return false;
    if (fabs(energy_j) > MOST_SHARED * atmosphere_energy_j(&world->atmospheres, cell)) return false;
    zone_add_waiting_heat(world, zone, energy_j);
    return true;
}

void zone_add_waiting_heat(World *world, Zone *zone, double energy_j) {
    if (!zone->is_listed_as_warmed) list_push(&world->zones.warmed, zone_number(&world->zones, zone));
    zone->is_listed_as_warmed = true;
    zone->waiting_heat_j += energy_j;
    world->atmospheres.traits[zone->anchor] |= ATMOSPHERE_HEAT_WAITS;
    place_mark(world, world->cells[zone->anchor].place);
}

double waiting_heat_at(const World *world, AtmosphereId anchor) {
    const Zone *zone = sealed_zone_of(&world->zones, anchor);
    assert(zone && zone->anchor == anchor);
    return zone->waiting_heat_j;
}

// The order of a zone's cells differs after a restore, so the sum must not depend on it. Each term is first rounded
// to a multiple of one power of two, coarse enough that no addition rounds.
static double zone_energy_j(const Atmospheres *atmospheres, const Zone *zone) {
    double most_j = 0;
    for (uint32_t i = 0; i < zone->count; i++)
        most_j = maths_max(most_j, atmosphere_energy_j(atmospheres, zone->cells[i]));
    if (most_j == 0) return 0;
    int exponent = 0;
    frexp(most_j * zone->count, &exponent);
    const double rounder = ldexp(1, exponent);
    double total_j = 0;
    for (uint32_t i = 0; i < zone->count; i++)
        total_j += (atmosphere_energy_j(atmospheres, zone->cells[i]) + rounder) - rounder;
    return total_j;
}

void zone_spread_waiting_heat(World *world, Zone *zone) {
    Atmospheres *atmospheres = &world->atmospheres;
    if (!(atmospheres->traits[zone->anchor] & ATMOSPHERE_HEAT_WAITS)) return;
    atmospheres->traits[zone->anchor] &= (uint8_t)~ATMOSPHERE_HEAT_WAITS;
    const double held_j = zone_energy_j(atmospheres, zone);
    const double spread_j = held_j > 0 ? maths_max(zone->waiting_heat_j, -held_j) : 0;
    const double gain = held_j > 0 ? spread_j / held_j : 0;
    for (uint32_t i = 0; i < zone->count; i++) atmosphere_scale_energy(atmospheres, zone->cells[i], gain);
    // The gas that was to take it may have gone meanwhile.
    if (spread_j != zone->waiting_heat_j)
        book_outside(&world->books, end_of_cell(world, zone->anchor).holder, HOLDER_DISCARDED, VIA_NOTHING, 0,
                     &(Gas){.energy_j = zone->waiting_heat_j - spread_j}, 1);
    zone->waiting_heat_j = 0;
    zone_mark(world, zone);
    zone_wake(world, zone);
}

// Larger zones wait longer, so that each costs about the same a tick.
static bool is_due(const World *world, const Zone *zone) {
    uint32_t period = 1;
    while (period < MOST_TICKS_OF_WAITING && 2 * period * CELLS_PER_TICK_OF_WAITING <= zone->count) period *= 2;
    if (!((world->tick + 1) & (period - 1))) return true;
    return fabs(zone->waiting_heat_j) >
           MOST_WAITING * zone->count * atmosphere_energy_j(&world->atmospheres, zone->anchor);
}

static void spread_waiting_heat(World *world, bool only_if_due) {
    IdList *warmed = &world->zones.warmed;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < warmed->count; i++) {
        Zone *zone = &world->zones.sealed.items[warmed->items[i]];
        if (zone->count && only_if_due && !is_due(world, zone)) {
            warmed->items[kept++] = warmed->items[i];
            continue;
        }
        if (zone->count) zone_spread_waiting_heat(world, zone);
        zone->is_listed_as_warmed = false;
    }
    warmed->count = kept;
}

void spread_due_waiting_heat(World *world) { spread_waiting_heat(world, true); }
void spread_all_waiting_heat(World *world) { spread_waiting_heat(world, false); }
