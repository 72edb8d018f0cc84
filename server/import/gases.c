// Whatever holds gas: rooms, cells and the planet, and which gas is kept.
#include "common/base/bounds.h"
#include "server/import/base.h"

#include <math.h>
#include <string.h>

#define PIPE_VOLUME_L 10.0
#define TENTHS 0.1

static double clamp(double value, double least, double most) { return fmin(fmax(value, least), most); }
static bool is_cell(const SavedAtmosphere *atmosphere) { return !atmosphere->network && !atmosphere->thing; }

double kept_volume_l(const SavedAtmosphere *atmosphere) {
    const double volume_l = atmosphere->volume_l;
    if (is_cell(atmosphere)) return volume_l > 0 ? clamp(volume_l, MIN_CELL_VOLUME_L, CELL_VOLUME_L) : CELL_VOLUME_L;
    return volume_l > 0 ? clamp(volume_l, 1, MAX_VOLUME_L / 2) : PIPE_VOLUME_L;
}

// Gases that we lack take their share of the energy with them.
static double saved_temperature_k(const SavedAtmosphere *atmosphere) {
    const double moles = gas_total_moles(&atmosphere->gas);
    return atmosphere->gas.energy_j / gas_heat_capacity(&atmosphere->gas) *
           (moles / (moles + atmosphere->foreign_moles));
}

double kept_temperature_k(const SavedAtmosphere *atmosphere) {
    return clamp(saved_temperature_k(atmosphere), MIN_TEMPERATURE_K, MAX_TEMPERATURE_K);
}

Gas gases_of(const Base *base, uint32_t atmosphere) {
    Gas gas = {0};
    if (atmosphere == NO_ID) return gas;
    const SavedAtmosphere *saved = &base->save.atmospheres.items[atmosphere];
    const double scale = CELL_VOLUME_L / kept_volume_l(saved);
    for (int species = 0; species < GAS_COUNT; species++) gas.moles[species] = saved->gas.moles[species] * scale;
    gas.energy_j = gas_heat_capacity(&gas) * kept_temperature_k(saved);
    return gas;
}

Gas planet_gas(const Base *base) {
    Gas gas = gas_from_spec(&base->planet, CELL_VOLUME_L, NULL);
    gas.energy_j = gas_heat_capacity(&gas) * base->outdoors_k;
    return gas;
}

Gas gases_at(const Base *base, Coord at) {
    const uint32_t atmosphere = site_or_blank(base, at).atmosphere;
    if (atmosphere != NO_ID || at.y >= SPACE_HEIGHT) return gases_of(base, atmosphere);
    return planet_gas(base);
}

double moles_apart(const Gas *a, const Gas *b) {
    double apart = 0;
    for (int species = 0; species < GAS_COUNT; species++) apart += fabs(a->moles[species] - b->moles[species]);
    return apart;
}

static void gather_room(Base *base, const SavedRoom *saved) {
    BaseRoom room = {.id = saved->id, .first_site = base->sites.count};
    for (uint32_t i = 0; i < saved->cell_count; i++) {
        Coord steps;
        if (!steps_of(base->save.room_cells.items[saved->first_cell + i], TENTHS, &steps)) continue;
        Site *site = site_make(base, cell_of_steps(steps));
        if (site->room == NO_ID) site->room = base->rooms.count;
    }
    room.site_count = base->sites.count - room.first_site;
    if (room.site_count) list_push(&base->rooms, room);
}

// One that has lost its pipe or its tank is saved like a cell's, but off the centre. It never displaces the cell's own.
static void gather_cells(Base *base, bool at_centres) {
    for (uint32_t i = 0; i < base->save.atmospheres.count; i++) {
        const SavedAtmosphere *atmosphere = &base->save.atmospheres.items[i];
        Coord steps;
        if (!is_cell(atmosphere) || atmosphere->mothership || !steps_of(atmosphere->position, 1, &steps) ||
            is_cell_centre(steps) != at_centres)
            continue;
        Site *site = site_make(base, cell_of_steps(steps));
        if (site->atmosphere != NO_ID) continue;
        site->atmosphere = i;
        base->cell_count++;
    }
}

void gather_rooms_and_cells(Base *base) {
    const Save *save = &base->save;
    for (uint32_t i = 0; i < save->rooms.count; i++) gather_room(base, &save->rooms.items[i]);
    gather_cells(base, true);
    gather_cells(base, false);
    for (uint32_t i = 0; i < save->atmospheres.count; i++) {
        const SavedAtmosphere *atmosphere = &save->atmospheres.items[i];
        if (atmosphere->network || !atmosphere->thing) continue;
        const uint32_t origin = id_map_get(&base->origins_by_id, (uint64_t)atmosphere->thing);
        if (origin != NO_ID && base->origins[origin].atmosphere == NO_ID) base->origins[origin].atmosphere = i;
    }
}

// The game has added to these names over the years, as in Vulcan2 and MimasHerschel.
static const char *preset_called(const char *name) {
    static const char *const presets[][2] = {{"moon", "moon"},     {"lunar", "moon"},  {"mimas", "mimas"},
                                             {"mars", "mars"},     {"venus", "venus"}, {"europa", "europa"},
                                             {"vulcan", "vulcan"}, {"space", "moon"}};
    for (size_t i = 0; name && i < COUNT_OF(presets); i++)
        if (strcasestr(name, presets[i][0])) return presets[i][1];
    return NULL;
}

typedef struct {
    double moles;
    uint32_t atmosphere;
} Outdoors;

static int compare_outdoors(const void *left, const void *right) {
    const Outdoors *a = left, *b = right;
    return a->moles != b->moles ? (a->moles > b->moles ? 1 : -1)
                                : (a->atmosphere > b->atmosphere) - (a->atmosphere < b->atmosphere);
}

// The median by moles, because plumes and pockets are the few. NO_ID if every cell is in a room.
static uint32_t typical_outdoor_cell(const Base *base) {
    LIST(Outdoors) cells = {0};
    for (uint32_t i = 0; i < base->sites.count; i++) {
        const Site *site = &base->sites.items[i];
        if (site->room != NO_ID || site->atmosphere == NO_ID || site->at.y >= SPACE_HEIGHT) continue;
        const Gas gas = gases_of(base, site->atmosphere);
        list_push(&cells, (Outdoors){gas_total_moles(&gas), site->atmosphere});
    }
    if (!cells.count) return NO_ID;
    qsort(cells.items, cells.count, sizeof *cells.items, compare_outdoors);
    const uint32_t typical = cells.items[cells.count / 2].atmosphere;
    list_free(&cells);
    return typical;
}

void choose_planet(Base *base) {
    const SavedAtmosphere *mix = &base->save.planet_mix;
    const bool has_mix = mix->volume_l >= 1 && isfinite(mix->volume_l);
    base->planet_name = preset_called(base->save.planet);
    base->climate = base->planet_name;
    if (base->planet_name) planet_preset(base->planet_name, &base->planet, NULL);
    if (base->planet_name && !has_mix) return;

    const uint32_t outdoors = typical_outdoor_cell(base);
    Gas gas = gases_of(base, outdoors);
    const Gas preset = gas_from_spec(&base->planet, CELL_VOLUME_L, NULL);
    double temperature_k =
        gas_total_moles(&gas) > 0 ? kept_temperature_k(&base->save.atmospheres.items[outdoors]) : ROOM_TEMPERATURE_K;
    for (int species = 0; has_mix && species < GAS_COUNT; species++)
        gas.moles[species] = mix->gas.moles[species] * CELL_VOLUME_L / mix->volume_l;
    if (base->planet_name && moles_apart(&gas, &preset) <= 1e-4 * gas_total_moles(&preset)) return;

    if (base->planet.kind == GAS_BY_MOLES)
        temperature_k = base->planet.temperature_k;
    else if (has_mix)
        base->planet_doubt = "its temperature is a guess from the cells outdoors";
    else
        base->planet_doubt =
            outdoors == NO_ID ? "it is unknown, and taken as a vacuum" : "its gas is a guess from the cells outdoors";
    base->planet_name = NULL;
    base->planet = (GasSpec){.kind = GAS_BY_MOLES, .temperature_k = temperature_k};
    for (int species = 0; species < GAS_COUNT; species++)
        base->planet.amounts[species] = fmin(gas.moles[species], MAX_MOLES / SPECIES_COUNT);
}

static void keep_gas(Base *base, uint32_t index, Coord at) {
    if (index == NO_ID) return;
    const SavedAtmosphere *atmosphere = &base->save.atmospheres.items[index];
    const double moles = gas_total_moles(&atmosphere->gas);
    base->keeps_gas[index] = moles <= MAX_MOLES / 2; // so that rounding cannot take it past the limit
    const bool has_odd_heat = moles > 1e-3 && kept_temperature_k(atmosphere) != saved_temperature_k(atmosphere);
    if (atmosphere->has_odd_amount || has_odd_heat || !base->keeps_gas[index] ||
        kept_volume_l(atmosphere) != atmosphere->volume_l)
        guess_at(base, GUESS_ODD_GAS, at);
}

void keep_gases(Base *base) {
    base->keeps_gas = allocate_zeroed(base->save.atmospheres.count + 1, sizeof *base->keeps_gas);
    for (uint32_t i = 0; i < base->sites.count; i++) {
        const Site *site = &base->sites.items[i];
        if (!is_filled(base, site->at)) keep_gas(base, site->atmosphere, site->at);
    }
    for (uint32_t i = 0; i < base->networks.count; i++)
        keep_gas(base, base->networks.items[i].atmosphere, cell_of_steps(base->networks.items[i].steps));
    for (uint32_t i = 0; i < base->pieces.count; i++) {
        const Piece *piece = &base->pieces.items[i];
        if (type_has_port(type_of(piece), PORT_VESSEL))
            keep_gas(base, base->origins[piece->origin].atmosphere, piece->at);
    }
}
