// What keeps each room's air in, beyond the structures that we know to be finished.
//
// The ground is not in world.xml, and our table of build states can be wrong. But the game mixes the two sides of an
// open face on every tick, so a save shows which faces are shut: there a room is even right up to the face, and unlike
// what lies beyond. Each room's outer faces are visited, and then those of the pockets that share its air.
#include "server/import/base.h"

#include <math.h>

#define LEAST_CONTRAST_MOLES 4.0 // about 1 kPa in a cell
#define LEAST_CONTRAST 0.2       // as a share of the denser side
#define MOST_UNEVENNESS 0.1      // between the cell at a face and its room, as a share of the contrast there
#define NO_UNEVENNESS 0.02
#define LEAST_PLUME 0.1 // how far from the planet toward the room the cell beyond a leak has moved
enum { CELLS_TO_SHOW_A_SLOPE = 4 };

typedef struct {
    Base *base;
    const BaseRoom *room;
    Gas mean; // of the room's cells
    Guess bare, buried;
    bool is_dug_in;
    double spreading_moles;
    bool *is_finished; // by origin: one of its pieces holds a room's air
    IdList pockets;    // sites outside the room that share its air
} Survey;

// How far a cell must be from the planet, in mol, for mixing to give its open neighbours atmospheres; with a margin.
static double spreading_moles(const Base *base) {
    const double crowding = fmin(fmax(base->cell_count / 2000.0, 1), 10);
    const Gas planet = planet_gas(base);
    const double planet_kpa = gas_total_moles(&planet) * GAS_CONSTANT * base->planet.temperature_k / CELL_VOLUME_L;
    return 2 * 100 * crowding * fmin(fmax(planet_kpa / ONE_ATMOSPHERE_KPA, 0.04), 1);
}

static bool would_spread(const Survey *survey, Coord from, Coord to) {
    const Gas here = gases_at(survey->base, from), there = gases_at(survey->base, to);
    return moles_apart(&here, &there) > survey->spreading_moles;
}

// Rock where the cell beyond is wholly unused, and otherwise a wall if the face is free.
static void seal(Base *base, Guess *guess, Coord from, Face face) {
    const Side side = side_of(from, face);
    Site *beyond = site_make(base, coord_step(from, face));
    if (beyond->room == NO_ID && beyond->atmosphere == NO_ID && !beyond->has_vent) {
        beyond->is_rock = true;
    } else if (!piece_in_mount(base, side.cell, (Mount)side.axis)) {
        site_make(base, side.cell)->mounts[side.axis] = base->pieces.count;
        Piece *wall = piece_add(base, THING_WALL, NO_ID, side.cell);
        wall->face = side_face(side);
        wall->is_airtight = true;
        wall->label = "terrain";
    } else {
        return;
    }
    if (!guess->count++) guess->at = from;
}

// Rock does not count, so that every face is seen as the save left it.
static bool is_stopped(const Base *base, Coord from, Face face) {
    const Side side = side_of(from, face);
    return stops_air(base, piece_in_mount(base, side.cell, (Mount)side.axis)) ||
           stops_air(base, piece_in_mount(base, coord_step(from, face), MOUNT_CENTRE));
}

static bool is_explained(const Base *base, Coord from, Face face) {
    const Side side = side_of(from, face);
    const Site beyond = site_or_blank(base, coord_step(from, face)), mount = site_or_blank(base, side.cell);
    const bool has_air = beyond.room != NO_ID || beyond.atmosphere != NO_ID;
    return mount.mounts[side.axis] != NO_ID || beyond.mounts[MOUNT_CENTRE] != NO_ID ||
           (mount.gratings >> side.axis & 1 && has_air);
}

static void seal_bare_face(Survey *survey, const Site *site, Face face) {
    if (is_explained(survey->base, site->at, face)) return;
    survey->is_dug_in = true;
    seal(survey->base, &survey->bare, site->at, face);
}

// An unfinished wall or frame is a leak, unless the save shows both ground at hand and no air beyond it.
static bool is_buried(const Survey *survey, const Site *site, Face face) {
    const Base *base = survey->base;
    const Side side = side_of(site->at, face);
    const Piece *panel = piece_in_mount(base, side.cell, (Mount)side.axis);
    if (site->atmosphere == NO_ID || (panel && type_is_device(thing_types[panel->kind]))) return false;
    const bool holds_ground = kept_volume_l(&base->save.atmospheres.items[site->atmosphere]) < CELL_VOLUME_L;
    return (holds_ground || site->room == NO_ID || (survey->is_dug_in && !panel)) &&
           would_spread(survey, site->at, coord_step(site->at, face));
}

// In moles. A difference in temperature counts as the gas that would make the same difference in pressure.
static double contrast(const Gas *a, const Gas *b) {
    const double shared_moles = fmin(gas_total_moles(a), gas_total_moles(b));
    if (!(shared_moles > 0)) return moles_apart(a, b);
    const double a_k = a->energy_j / gas_heat_capacity(a), b_k = b->energy_j / gas_heat_capacity(b);
    return moles_apart(a, b) + shared_moles * fabs(a_k - b_k) / fmax(a_k, b_k);
}

static bool are_unlike(const Gas *a, const Gas *b) {
    return contrast(a, b) > fmax(LEAST_CONTRAST_MOLES, LEAST_CONTRAST * fmax(gas_total_moles(a), gas_total_moles(b)));
}

static bool is_held(const Survey *survey, const Site *site, Coord to) {
    const Base *base = survey->base;
    const Gas here = gases_at(base, site->at), there = gases_at(base, to), planet = planet_gas(base);
    if (!are_unlike(&here, &there)) return false;
    const double unevenness = contrast(&here, &survey->mean) / contrast(&here, &there);
    if (survey->room->site_count >= CELLS_TO_SHOW_A_SLOPE && unevenness <= NO_UNEVENNESS) return true;
    const bool has_plume =
        site_or_blank(base, to).room == NO_ID && contrast(&here, &there) < (1 - LEAST_PLUME) * contrast(&here, &planet);
    return unevenness <= MOST_UNEVENNESS && !has_plume;
}

// An open door was opened a moment ago, so it stays open.
static void seal_held_face(Survey *survey, const Site *site, Face face) {
    Base *base = survey->base;
    const Side side = side_of(site->at, face);
    Piece *panel = piece_in_mount(base, side.cell, (Mount)side.axis);
    if (!panel) {
        seal(base, &survey->buried, site->at, face);
    } else if (!saved_flag(saved_of(base, panel), SAVED_Open)) {
        panel->is_airtight = true;
        survey->is_finished[panel->origin] = true;
        guess_about(base, GUESS_HOLDS_PRESSURE, panel);
    }
}

static void follow_opening(Survey *survey, const Site *site, Face face) {
    Base *base = survey->base;
    const Coord to = coord_step(site->at, face);
    const Site beyond = site_or_blank(base, to);
    if (is_stopped(base, site->at, face) || beyond.is_rock || beyond.is_visited) return;
    if (is_held(survey, site, to)) {
        seal_held_face(survey, site, face);
    } else if (beyond.room == NO_ID && beyond.atmosphere == NO_ID) {
        if (is_buried(survey, site, face)) seal(base, &survey->buried, site->at, face);
    } else if (beyond.room == NO_ID) {
        // Air that is escaping thins at once, so air like the room's is held by something.
        const Gas there = gases_at(base, to), planet = planet_gas(base);
        if (contrast(&survey->mean, &there) > MOST_UNEVENNESS * contrast(&survey->mean, &planet) ||
            !are_unlike(&there, &planet))
            return;
        Site *pocket = site_find(base, to);
        pocket->is_visited = true;
        list_push(&survey->pockets, (uint32_t)(pocket - base->sites.items));
    }
}

static void for_each_outer_face(Survey *survey, uint32_t index, void (*visit)(Survey *, const Site *, Face)) {
    const Site site = survey->base->sites.items[index];
    if (is_filled(survey->base, site.at)) return;
    for (Face face = 0; face < (Face)FACE_COUNT; face++)
        if (site.room == NO_ID || site_or_blank(survey->base, coord_step(site.at, face)).room != site.room)
            visit(survey, &site, face);
}

static Gas mean_gas(const Base *base, const BaseRoom *room) {
    Gas mean = {0};
    for (uint32_t i = 0; i < room->site_count; i++) {
        const Gas gas = gases_at(base, base->sites.items[room->first_site + i].at);
        for (int species = 0; species < GAS_COUNT; species++)
            mean.moles[species] += gas.moles[species] / room->site_count;
        mean.energy_j += gas.energy_j / room->site_count;
    }
    return mean;
}

static void survey_room(Survey *survey, uint32_t index) {
    Base *base = survey->base;
    const BaseRoom *room = &base->rooms.items[index];
    survey->room = room;
    survey->mean = mean_gas(base, room);
    survey->bare = (Guess){.kind = GUESS_TERRAIN, .piece = NO_ID, .room = index, .network = NO_ID, .cable = NO_ID};
    survey->buried = survey->bare;
    survey->buried.kind = GUESS_BURIED;
    survey->is_dug_in = false;
    survey->pockets.count = 0;
    for (uint32_t i = 0; i < room->site_count; i++) for_each_outer_face(survey, room->first_site + i, seal_bare_face);
    for (uint32_t i = 0; i < room->site_count; i++) for_each_outer_face(survey, room->first_site + i, follow_opening);
    for (uint32_t i = 0; i < survey->pockets.count; i++)
        for_each_outer_face(survey, survey->pockets.items[i], follow_opening);
    if (survey->bare.count) list_push(&base->guesses, survey->bare);
    if (survey->buried.count) list_push(&base->guesses, survey->buried);
}

void seal_terrain(Base *base) {
    Survey survey = {.base = base, .spreading_moles = spreading_moles(base)};
    survey.is_finished = allocate_zeroed(base->save.things.count + 1, sizeof *survey.is_finished);
    for (uint32_t index = 0; index < base->rooms.count; index++) survey_room(&survey, index);
    // A gate's leaves are finished together.
    FOR_EACH_PIECE(piece, base)
    if (piece->origin != NO_ID && survey.is_finished[piece->origin]) piece->is_airtight = true;
    free(survey.is_finished);
    list_free(&survey.pockets);
}
