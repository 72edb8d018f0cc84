// Most of the outdoors has no cells, and reads as the planet. A cell on the edge of those that exist either creates its
// missing neighbours, if it differs enough from the planet, or mixes with placeholders: spare atmospheres that are
// filled from the planet before a run of turns, and whose gain is booked to the planet after it.
#include "common/mixing/outdoors.h"

#include "common/base/maths.h"

#include <math.h>

#define CROWDED_CELLS 20000.0
#define LEAST_SCALE 0.04

Weather weather_now(const World *world) {
    const double planet_kpa = atmosphere_pressure_kpa(&world->atmospheres, world->planet_atmosphere);
    return (Weather){.planet_kpa = planet_kpa,
                     .scale = maths_clamp(planet_kpa / ONE_ATMOSPHERE_KPA, LEAST_SCALE, 1),
                     .sigma = maths_clamp(world->cell_count / 2000.0, 1, 10),
                     .relaxation = 0.2 + 0.8 * maths_clamp(world->cell_count / CROWDED_CELLS, 0, 1),
                     .crowded = world->cell_count >= CROWDED_CELLS};
}

static AtmosphereId planet_of(const World *world, AtmosphereId id) {
    return world->cells[id].flags & CELL_IN_SPACE ? world->space_atmosphere : world->planet_atmosphere;
}

static bool is_near_planet(const World *world, const Weather *weather, AtmosphereId id, double threshold) {
    const Atmospheres *atmospheres = &world->atmospheres;
    const AtmosphereId planet = planet_of(world, id);
    const bool in_space = planet == world->space_atmosphere;
    const double allowed = threshold * (in_space ? LEAST_SCALE : weather->scale);
    if (fabs(atmosphere_pressure_kpa(atmospheres, id) - (in_space ? 0 : weather->planet_kpa)) > allowed) return false;
    const double to_full_cell =
        atmospheres->traits[id] & ATMOSPHERE_SMALL ? CELL_VOLUME_L / atmospheres->volumes[id].total_l : 1;
    // A shortcut for most cells of a plume: the gases cannot differ by less than their totals do.
    if (fabs(atmosphere_gas_moles(atmospheres, planet) - atmosphere_gas_moles(atmospheres, id) * to_full_cell) >
        1.001 * allowed)
        return false;
    double difference = 0;
    FOR_EACH_BIT (gas, atmospheres->known_gases)
        difference += fabs(atmosphere_moles(atmospheres, planet, (Species)gas) -
                           atmosphere_moles(atmospheres, id, (Species)gas) * to_full_cell);
    return difference <= allowed;
}

static void relax_line(Line *restrict line, const Line *restrict planet, double size, double relaxation,
                       Line *restrict given) {
#pragma GCC unroll 8
    for (int i = 0; i < LINE_LANES; i++) {
        given->lane[i] = relaxation * (line->lane[i] - planet->lane[i] * size);
        line->lane[i] -= given->lane[i];
    }
}

static void relax(World *world, Weather *weather, AtmosphereId id, uint8_t traits) {
    Atmospheres *atmospheres = &world->atmospheres;
    const AtmosphereId planet = planet_of(world, id);
    const double size = atmospheres->volumes[id].total_l / CELL_VOLUME_L;
    Moved given;
    given.parts = traits & ATMOSPHERE_RARE;
    relax_line(&atmospheres->common[id], &atmospheres->common[planet], size, weather->relaxation,
               &given.amounts.common);
    line_add_scaled(&weather->given_away.common, &given.amounts.common, 1);
    if (given.parts) {
        relax_line(&atmospheres->rare[id], &atmospheres->rare[planet], size, weather->relaxation, &given.amounts.rare);
        line_add_scaled(&weather->given_away.rare, &given.amounts.rare, 1);
    }
    book_move(&world->books, atmospheres, holder_of_place(&world->grid, world->cells[id].place), HOLDER_OUTDOORS,
              VIA_NOTHING, &given);
}

static void create_neighbours(World *world, AtmosphereId id, uint8_t traits) {
    const Place place = world->cells[id].place;
    FOR_EACH_BIT (face, world->cells[id].open_faces) {
        const Place next = grid_make_step(&world->grid, place, (Face)face);
        if (place_atmosphere(&world->grid, next) != NO_ID) continue;
        const AtmosphereId created = clone_global_atmosphere(world, next, NULL);
        if (traits & ATMOSPHERE_RARE) atmosphere_use_rare_line(&world->atmospheres, created);
    }
}

// The list of members borrows the first placeholder's entry of World.cells.
static uint32_t add_placeholders(World *world, Weather *weather, AtmosphereId id, uint8_t traits) {
    Atmospheres *atmospheres = &world->atmospheres;
    const AtmosphereId planet = planet_of(world, id), first = world->first_placeholder + weather->next_placeholder;
    Cell *links = &world->cells[first];
    *links = world->cells[id];
    links->place = NO_ID;
    unsigned missing = links->open_faces;
    for (unsigned i = 0; i < links->neighbour_count; i++) missing &= missing - 1;
    for (; missing; missing &= missing - 1) {
        const AtmosphereId placeholder = world->first_placeholder + weather->next_placeholder++;
        atmospheres->common[placeholder] = atmospheres->common[planet];
        if (traits & ATMOSPHERE_RARE) {
            atmosphere_use_rare_line(atmospheres, placeholder);
            atmospheres->rare[placeholder] = atmospheres->rare[planet];
        } else {
            atmospheres->traits[placeholder] &= (uint8_t)~ATMOSPHERE_RARE;
        }
        world->cells[placeholder].flags = world->cells[id].flags;
        links->neighbours[links->neighbour_count++] = offset_of_line(placeholder);
    }
    return first;
}

uint32_t outdoors_prepare_turn(World *world, Weather *weather, AtmosphereId id, uint8_t traits) {
    const uint8_t flags = world->cells[id].flags;
    if (flags & CELL_BARE && flags & CELL_MET_PLACEHOLDER && !(world->atmospheres.traits[id] & ATMOSPHERE_WET))
        relax(world, weather, id, traits);
    world->cells[id].flags &= (uint8_t)~CELL_MET_PLACEHOLDER;
    if (!(flags & CELL_FRONTIER)) return id;
    if (!weather->crowded && !is_near_planet(world, weather, id, 100 * weather->sigma)) {
        create_neighbours(world, id, traits);
        return id;
    }
    world->cells[id].flags |= CELL_MET_PLACEHOLDER;
    return add_placeholders(world, weather, id, traits);
}

static void add_difference(Line *restrict sum, const Line *restrict now, const Line *restrict before) {
#pragma GCC unroll 8
    for (int i = 0; i < LINE_LANES; i++) sum->lane[i] += now->lane[i] - before->lane[i];
}

void outdoors_collect_placeholders(World *world, Weather *weather) {
    const Atmospheres *atmospheres = &world->atmospheres;
    for (uint32_t i = 0; i < weather->next_placeholder; i++) {
        const AtmosphereId placeholder = world->first_placeholder + i, planet = planet_of(world, placeholder);
        add_difference(&weather->given_away.common, &atmospheres->common[placeholder], &atmospheres->common[planet]);
        if (atmospheres->traits[placeholder] & ATMOSPHERE_RARE)
            add_difference(&weather->given_away.rare, &atmospheres->rare[placeholder], &atmospheres->rare[planet]);
    }
    weather->next_placeholder = 0;
}

void weather_book(World *world, const Weather *weather) {
    Gas given;
    tally_read(&weather->given_away, &world->atmospheres, &given);
    book_outside(&world->books, HOLDER_OUTDOORS, HOLDER_OUTDOORS, VIA_NOTHING, world->atmospheres.known_gases, &given,
                 1);
}

static void remove_idle_cell(World *world, Weather *weather, AtmosphereId id) {
    const Atmospheres *atmospheres = &world->atmospheres;
    const Holder own = end_of_cell(world, id).holder;
    if (own != HOLDER_OUTDOORS) {
        // From now on its room counts the cell as planet.
        Moved lost = {.parts = ATMOSPHERE_RARE};
        tally_add(&lost.amounts, atmospheres, id, 1);
        tally_add(&lost.amounts, atmospheres, planet_of(world, id), -atmospheres->volumes[id].total_l / CELL_VOLUME_L);
        book_move(&world->books, atmospheres, own, HOLDER_OUTDOORS, VIA_NOTHING, &lost);
    }
    tally_add(&weather->given_away, atmospheres, id, 1);
    cell_destroy(world, id);
}

void remove_idle_cells(World *world) {
    if (!world->zones.exposed_count) return;
    Weather weather = weather_now(world);
    const double threshold = 100 * weather.sigma / 6;
    for (int group = 0; group < GROUP_COUNT; group++) {
        const IdList *cells = &world->zones.exposed[group];
        // Backwards, because a removal moves the last cell into the gap.
        for (uint32_t i = cells->count; i--;) {
            const AtmosphereId id = cells->items[i];
            const bool stays = world->cells[id].flags & (CELL_TOUCHED | CELL_INDOORS) ||
                               world->atmospheres.traits[id] & ATMOSPHERE_WET;
            world->cells[id].flags &= (uint8_t)~CELL_TOUCHED;
            if (!stays && is_near_planet(world, &weather, id, threshold)) remove_idle_cell(world, &weather, id);
        }
    }
    weather_book(world, &weather);
}
