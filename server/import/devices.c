// Vents and devices: which are imported, and in which cell.
#include "server/import/base.h"

#include <math.h>

enum { PASSIVE_VENT_L = 100 };

// A thing that is fixed to a wall lies on the boundary of two cells, and belongs to the one that it faces. It may lie
// on other boundaries too: then a frame rules a cell out, and a passive vent's own gas may pick one.
static Coord choose_cell(const Base *base, Coord steps, Coord facing, uint32_t own_atmosphere, bool *is_doubtful) {
    const Gas own = gases_of(base, own_atmosphere);
    Coord best = cell_of_steps(steps);
    double least_misfit = INFINITY;
    uint32_t first_room = NO_ID;
    bool has_first = false;
    *is_doubtful = false;
    for (int lowered = 0; lowered < 1 << AXIS_COUNT; lowered++) {
        Coord nudged = steps;
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            const int32_t faced = *coord_axis(&facing, axis);
            *coord_axis(&nudged, axis) -= faced ? faced < 0 : lowered >> axis & 1;
        }
        const Site site = site_or_blank(base, cell_of_steps(nudged));
        if (!lowered) best = site.at;
        if (is_filled(base, site.at)) continue;
        const Gas there = gases_at(base, site.at);
        // A vent that is at work keeps its cell in the save.
        const double misfit = site.atmosphere == NO_ID  ? 1e300
                              : own_atmosphere == NO_ID ? 0
                                                        : moles_apart(&own, &there);
        if (has_first && site.room != first_room) *is_doubtful = true;
        if (!has_first) first_room = site.room;
        has_first = true;
        if (misfit >= least_misfit / 2) continue;
        least_misfit = misfit;
        best = site.at;
    }
    return best;
}

static Piece *add_device(Base *base, uint32_t origin, ThingKind kind, Coord facing, uint32_t network) {
    const uint32_t own_atmosphere = network == NO_ID ? NO_ID : base->networks.items[network].atmosphere;
    bool is_doubtful;
    const Coord at = choose_cell(base, base->origins[origin].steps, facing, own_atmosphere, &is_doubtful);
    Piece *piece = piece_add(base, kind, origin, at);
    piece->networks[PORT_OWN] = network;
    if (!type_has_port(thing_types[kind], PORT_CELL)) return piece;
    site_make(base, at)->has_vent = true;
    if (is_doubtful) guess_about(base, GUESS_CELL, piece);
    return piece;
}

static Piece *add_passive_vent(Base *base, uint32_t origin, Coord facing, uint32_t network, int volume_l) {
    Piece *vent = add_device(base, origin, THING_PASSIVE_VENT, facing, network);
    vent->volume_l = volume_l;
    if (network == NO_ID) return vent;
    base->networks.items[network].vent_count++;
    base->networks.items[network].vents_l += volume_l;
    return vent;
}

static void place_passive_vent(Base *base, uint32_t origin) {
    const SavedThing *thing = &base->save.things.items[origin];
    const Prefab *prefab = base->origins[origin].prefab;
    const uint32_t network = id_map_get(&base->networks_by_id, (uint64_t)thing->network);
    const Piece *vent = add_passive_vent(base, origin, forward_of(thing), network, prefab->volume_l);
    if (prefab == &burst_pipe) guess_about(base, GUESS_BURST, vent);
}

// It joins the cells on the two sides of its wall, and holds no gas of its own in the save.
static void place_wall_vent(Base *base, uint32_t origin) {
    const SavedThing *thing = &base->save.things.items[origin];
    const Coord forward = forward_of(thing);
    const uint32_t network = base->networks.count;
    Network *duct = network_add(base, thing->id, cell_of_steps(base->origins[origin].steps));
    duct->is_wall_vent = true;
    duct->volume_l = 2 * PASSIVE_VENT_L;
    guess_about(base, GUESS_WALL_VENT, add_passive_vent(base, origin, forward, network, PASSIVE_VENT_L));
    add_passive_vent(base, origin, (Coord){-forward.x, -forward.y, -forward.z}, network, PASSIVE_VENT_L);
}

// The saved volume of a network wins over what we think that its vents add.
static void shrink_vent_to_fit(Base *base, Piece *vent) {
    if (!vent->volume_l || vent->networks[PORT_OWN] == NO_ID) return;
    Network *network = &base->networks.items[vent->networks[PORT_OWN]];
    const int share_l = (int)fmin(fmax(network->volume_l / network->vent_count, 1), vent->volume_l);
    if (network->vents_l <= network->volume_l) return;
    network->vents_l -= vent->volume_l - share_l;
    vent->volume_l = share_l;
}

static const Origin *parent_of(const Base *base, const SavedThing *thing) {
    const uint32_t parent = id_map_get(&base->origins_by_id, (uint64_t)thing->parent);
    return parent == NO_ID || !base->origins[parent].is_built ? NULL : &base->origins[parent];
}

// A portable tank is part of the plumbing only while it stands on a connector.
static void place_portable_tank(Base *base, uint32_t origin) {
    const Origin *connector = parent_of(base, &base->save.things.items[origin]);
    if (!connector || base->origins[origin].atmosphere == NO_ID) return;
    const SavedThing *saved_connector = &base->save.things.items[connector - base->origins];
    base->origins[origin].steps = connector->steps;
    add_device(base, origin, THING_TANK, (Coord){0},
               id_map_get(&base->networks_by_id, (uint64_t)saved_connector->network));
}

static void insert_filter(Base *base, uint32_t origin) {
    const SavedThing *filter = &base->save.things.items[origin];
    const Origin *holder = parent_of(base, filter);
    if (!holder || holder->piece == NO_ID || !piece_has_trait(&base->pieces.items[holder->piece], TRAIT(FILTER)))
        return;
    double life = 1;
    saved_value(filter, FIELD_Quantity, &life);
    const SpeciesSet species = life > 0 ? filter_species(prefab_name_of(base, filter)) & ALL_GASES : 0;
    base->pieces.items[holder->piece].filters |= species;
    if (species) base->origins[origin].fate = FATE_MERGED;
}

// The number of a device's last build state has changed between versions, so the save's highest stands for it.
static bool is_working(const Base *base, const SavedThing *thing) {
    return thing->build_state == base->save.prefabs.items[thing->prefab].highest_state ||
           (thing->build_state >= 0 && saved_flag(thing, FIELD_Power));
}

// On mains it starts up, and may move gas that was at rest in the game.
static void note_lack_of_power(Base *base, const Piece *piece) {
    const ThingType *type = type_of(piece);
    const bool matters = type->tick || type_holds_chip(type) || type_has_pipe_ports(type);
    const SavedThing *thing = saved_of(base, piece);
    double power;
    if (matters && type_draws_power(type) && saved_flag(thing, FIELD_On) && saved_value(thing, FIELD_Power, &power) &&
        power == 0)
        guess_about(base, GUESS_UNPOWERED, piece);
}

void place_devices(Base *base) {
    for (uint32_t i = 0; i < base->save.things.count; i++) {
        const SavedThing *thing = &base->save.things.items[i];
        const Prefab *prefab = base->origins[i].prefab;
        if (prefab->family == FAMILY_PORTABLE_TANK)
            place_portable_tank(base, i);
        else if (!base->origins[i].is_built)
            continue;
        else if (prefab->family == FAMILY_WALL_VENT)
            place_wall_vent(base, i);
        else if (prefab->plumbing->kind == PLUMBING_PIECE)
            place_passive_vent(base, i);
        else if (prefab->family == FAMILY_DEVICE && is_working(base, thing))
            add_device(base, i, prefab->kind, forward_of(thing), NO_ID);
    }
    for (uint32_t i = 0; i < base->save.things.count; i++)
        if (base->origins[i].prefab->family == FAMILY_FILTER) insert_filter(base, i);
    for (uint32_t i = 0; i < base->pieces.count; i++) {
        shrink_vent_to_fit(base, &base->pieces.items[i]);
        note_lack_of_power(base, &base->pieces.items[i]);
    }
}
