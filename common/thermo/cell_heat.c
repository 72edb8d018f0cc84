// A zone with no window is dark at any hour. Each of the others counts its sunlit cells when shadows or walls move, and
// otherwise costs one addition a tick.
#include "common/thermo/cell_heat.h"

#include "common/mixing/outdoors.h"
#include "common/thermo/exchange.h"
#include "common/thermo/sunlight.h"
#include "common/world/waiting_heat.h"

#include <math.h>

#define CELL_SOLAR_FACTOR 0.025
#define CELL_RADIATION_FACTOR 0.5
#define MOST_RADIATING_KPA 60795.0

static double sunshine_j(const World *world, AtmosphereId cell) {
    return CELL_SOLAR_FACTOR * world->sky.day.irradiance * atmosphere_heat_contact(&world->atmospheres, cell);
}

static void shine_on_cell(World *world, AtmosphereId cell) {
    if (place_is_sunlit(world, world->cells[cell].place))
        transfer_heat_by(world, end_of_cell(world, cell), CAUSE_SUN, sunshine_j(world, cell), VIA_NOTHING);
}

static bool has_window(const World *world, const Zone *zone) {
    for (uint32_t i = 0; i < zone->count; i++) {
        const Cell *cell = &world->cells[zone->cells[i]];
        FOR_EACH_BIT (face, ALL_FACES & ~(unsigned)cell->open_faces) {
            if (crosses_into_space(place_coord(&world->grid, cell->place).y, (Face)face)) return true;
            if (mount_is_window(world, place_face_mount(&world->grid, cell->place, (Face)face))) return true;
        }
    }
    return false;
}

static uint32_t count_sunlit_cells(const World *world, Zone *zone) {
    if (!zone->windows_are_known) zone->has_window = has_window(world, zone);
    zone->windows_are_known = true;
    if (!zone->has_window && !world->sleepers.are_disabled) return 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < zone->count; i++) count += place_is_sunlit(world, world->cells[zone->cells[i]].place);
    return count;
}

static void list_sunlit_zones(World *world) {
    Zones *zones = &world->zones;
    const uint64_t version = sunlight_version(world) + zones->regatherings;
    if (zones->sunlit_version == version && !world->sleepers.are_disabled) return;
    zones->sunlit_version = version;
    zones->sunlit.count = 0;
    for (uint32_t number = 0; number < zones->sealed.count; number++) {
        Zone *zone = &zones->sealed.items[number];
        zone->sunlit_count = zone->count ? count_sunlit_cells(world, zone) : 0;
        if (zone->sunlit_count) list_push(&zones->sunlit, number);
    }
}

static void shine_on_zone(World *world, Zone *zone) {
    if (!zone_shares_heat(world, zone)) {
        for (uint32_t i = 0; i < zone->count; i++) shine_on_cell(world, zone->cells[i]);
    } else if (atmosphere_total_moles(&world->atmospheres, zone->anchor) > LEAST_HEATED_MOLES) {
        transfer_heat_to_zone(world, zone, CAUSE_SUN, zone->sunlit_count * sunshine_j(world, zone->anchor));
    }
}

static void radiate_cell(World *world, AtmosphereId cell, double sigma) {
    const Atmospheres *atmospheres = &world->atmospheres;
    const double planet_k = planet_temperature_k(world, world->cells[cell].flags & CELL_IN_SPACE);
    const double excess_k = atmosphere_temperature_k(atmospheres, cell) - planet_k;
    const double kpa = maths_min(atmosphere_pressure_kpa(atmospheres, cell), MOST_RADIATING_KPA);
    const double rate = radiation_rate(&world->radiation, fabs(excess_k));
    const double lost_j = maths_min(CELL_RADIATION_FACTOR * sigma * kpa / ONE_ATMOSPHERE_KPA * rate,
                                    fabs(excess_k) * atmosphere_heat_capacity(atmospheres, cell));
    if (lost_j > LEAST_RADIATED_SHARE * atmosphere_energy_j(atmospheres, cell))
        transfer_heat_by(world, end_of_cell(world, cell), CAUSE_RADIATED, copysign(lost_j, -excess_k), VIA_NOTHING);
}

static void heat_exposed_cells(World *world, bool is_day) {
    const double sigma = weather_now(world).sigma;
    for (int group = 0; group < GROUP_COUNT; group++) {
        const IdList *cells = &world->zones.exposed[group];
        for (uint32_t i = 0; i < cells->count; i++) {
            if (world->cells[cells->items[i]].flags & CELL_BARE)
                radiate_cell(world, cells->items[i], sigma);
            else if (is_day)
                shine_on_cell(world, cells->items[i]);
        }
    }
}

void heat_cells(World *world) {
    const bool is_day = sun_is_up(&world->sky);
    if (world->zones.exposed_count) heat_exposed_cells(world, is_day);
    if (!is_day) return;
    list_sunlit_zones(world);
    for (uint32_t i = 0; i < world->zones.sunlit.count; i++)
        shine_on_zone(world, &world->zones.sealed.items[world->zones.sunlit.items[i]]);
}
