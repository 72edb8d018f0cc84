// The ground is not in world.xml. It is inferred from where rooms end, and from where air would have gone but has not.
#include "server/import/base.h"

#include <math.h>

typedef struct {
    Base *base;
    Guess bare, buried;
    bool is_dug_in;
    double spreading_moles;
    IdList pockets; // sites outside the room that share its air
} Survey;

// How far a cell must be from the planet, in mol, for mixing to give its open neighbours atmospheres; with a margin.
static double spreading_moles(const Base *base) {
    const double crowding = fmin(fmax(base->cell_count / 2000.0, 1), 10);
    const Gas planet = gas_from_spec(&base->planet, CELL_VOLUME_L, NULL);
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

static void follow_opening(Survey *survey, const Site *site, Face face) {
    Base *base = survey->base;
    const Coord to = coord_step(site->at, face);
    Site *beyond = site_find(base, to);
    if (is_stopped(base, site->at, face) ||
        (beyond && (beyond->room != NO_ID || beyond->is_rock || beyond->is_visited)))
        return;
    if (!beyond || beyond->atmosphere == NO_ID) {
        if (is_buried(survey, site, face)) seal(base, &survey->buried, site->at, face);
        return;
    }
    // Air that is escaping thins at once, so air as dense as the room's is held by something.
    const Gas here = gases_at(base, site->at), there = gases_at(base, to);
    if (moles_apart(&here, &there) > 0.02 * gas_total_moles(&here)) return;
    beyond->is_visited = true;
    list_push(&survey->pockets, (uint32_t)(beyond - base->sites.items));
}

static void for_each_outer_face(Survey *survey, uint32_t index, void (*visit)(Survey *, const Site *, Face)) {
    const Site site = survey->base->sites.items[index];
    if (is_filled(survey->base, site.at)) return;
    for (Face face = 0; face < (Face)FACE_COUNT; face++)
        if (site.room == NO_ID || site_or_blank(survey->base, coord_step(site.at, face)).room != site.room)
            visit(survey, &site, face);
}

void seal_terrain(Base *base) {
    Survey survey = {.base = base, .spreading_moles = spreading_moles(base)};
    for (uint32_t index = 0; index < base->rooms.count; index++) {
        const BaseRoom room = base->rooms.items[index];
        survey.bare = (Guess){.kind = GUESS_TERRAIN, .piece = NO_ID, .room = index};
        survey.buried = (Guess){.kind = GUESS_BURIED, .piece = NO_ID, .room = index};
        survey.is_dug_in = false;
        survey.pockets.count = 0;
        for (uint32_t i = 0; i < room.site_count; i++)
            for_each_outer_face(&survey, room.first_site + i, seal_bare_face);
        for (uint32_t i = 0; i < room.site_count; i++)
            for_each_outer_face(&survey, room.first_site + i, follow_opening);
        for (uint32_t i = 0; i < survey.pockets.count; i++)
            for_each_outer_face(&survey, survey.pockets.items[i], follow_opening);
        if (survey.bare.count) list_push(&base->guesses, survey.bare);
        if (survey.buried.count) list_push(&base->guesses, survey.buried);
    }
    list_free(&survey.pockets);
}
