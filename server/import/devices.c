// Pipe pieces and devices: which are imported, and in which cell.
#include "server/import/items.h"

#include <math.h>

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

static void add_device(Base *base, uint32_t origin, ThingKind kind, uint32_t network) {
    const Coord steps = base->origins[origin].steps;
    const bool uses_its_cell = type_has_port(thing_types[kind], PORT_CELL);
    const uint32_t own_atmosphere = network == NO_ID ? NO_ID : base->networks.items[network].atmosphere;
    bool is_doubtful = false;
    Coord at = cell_of_steps(steps);
    if (kind != THING_PIPE)
        at = choose_cell(base, steps, forward_of(&base->save.things.items[origin]), own_atmosphere, &is_doubtful);
    Piece *piece = piece_add(base, kind, origin, at);
    piece->networks[PORT_OWN] = network;
    if (!uses_its_cell) return;
    site_make(base, at)->has_vent = true;
    if (is_doubtful && !thing_types[kind]->mounts_on_pipe) guess_about(base, GUESS_CELL, piece);
}

static void place_network_piece(Base *base, uint32_t origin) {
    const SavedThing *thing = &base->save.things.items[origin];
    const KnownPrefab *known = base->origins[origin].known;
    const uint32_t network = id_map_get(&base->networks_by_id, (uint64_t)thing->network);
    const bool has_type = type_is_piece(thing_types[known->kind]);
    add_device(base, origin, has_type ? known->kind : THING_PIPE, network);
    Piece *piece = &base->pieces.items[base->origins[origin].piece];
    piece->volume_l = ceil(known->piece_volume_l);
    base->networks.items[network].pieces_l += piece->volume_l;
    if (thing->is_burst) guess_about(base, GUESS_BURST, piece)->network = network;
    // One that can be switched does more than hold gas.
    if (!has_type && thing->has_states) guess_about(base, GUESS_NOT_SIMULATED, piece)->network = network;
}

// The saved volume of a network wins over what we think that its pieces add.
static void shrink_pieces_to_fit(Base *base) {
    double *kept_l = allocate_zeroed(base->networks.count + 1, sizeof *kept_l);
    FOR_EACH_PIECE(piece, base) {
        if (piece->volume_l == 0) continue;
        const Network *network = &base->networks.items[piece->networks[PORT_OWN]];
        piece->volume_l = fmax(floor(piece->volume_l * fmin(network->volume_l / network->pieces_l, 1)), 1);
        kept_l[piece->networks[PORT_OWN]] += piece->volume_l;
    }
    for (uint32_t i = 0; i < base->networks.count; i++) base->networks.items[i].pieces_l = kept_l[i];
    free(kept_l);
}

// The number of a device's last build state has changed between versions, so the save's highest stands for it.
static bool is_working(const Base *base, const SavedThing *thing) {
    return thing->build_state >= 0 && (thing->build_state == base->save.prefabs.items[thing->prefab].highest_state ||
                                       saved_flag(thing, SAVED_Powered));
}

// A stand-in matters if it has a pipe or draws power. Any other comes only if something names it.
static bool can_change_an_answer(const KnownPrefab *known) {
    const ThingType *type = thing_types[known->kind];
    if (type->stands != STANDS_ANYWHERE || type_is_piece(type)) return false;
    return !(type->traits & TRAIT(STAND_IN)) || known->has_pipes || known->has_power;
}

// A canister or portable tank is the vessel of the device that holds it.
static void take_held_vessel(Base *base, const Piece *holder) {
    Origin *origin = &base->origins[holder->origin];
    origin->atmosphere = NO_ID;
    FOR_EACH_CHILD(child, base, holder->origin) {
        const SavedThing *item = &base->save.things.items[child];
        if (item->slot != 0 || !fits_its_slot(base, holder, item)) continue;
        origin->atmosphere = base->origins[child].atmosphere;
        // A portable machine is a tank here, and no more.
        if (saved_flag(item, SAVED_OnOff) && saved_flag(item, SAVED_Powered))
            guess_about(base, GUESS_PORTABLE, holder)->network = holder->networks[PORT_OWN];
        return;
    }
}

void place_devices(Base *base) {
    for (uint32_t i = 0; i < base->save.things.count; i++) {
        const SavedThing *thing = &base->save.things.items[i];
        const Origin *origin = &base->origins[i];
        if (!origin->is_built || origin->piece != NO_ID) continue;
        if (thing->network && origin->fate == FATE_MERGED &&
            id_map_get(&base->networks_by_id, (uint64_t)thing->network) != NO_ID)
            place_network_piece(base, i);
        else if (origin->fate == FATE_LEFT_OUT && can_change_an_answer(origin->known) && is_working(base, thing))
            add_device(base, i, origin->known->kind, NO_ID);
    }
    shrink_pieces_to_fit(base);
    FOR_EACH_PIECE(piece, base) {
        if (type_of(piece)->vessel_is_item) take_held_vessel(base, piece);
        FOR_EACH_CHILD(child, base, piece->origin)
        if (fits_its_slot(base, piece, &base->save.things.items[child])) base->origins[child].fate = FATE_MERGED;
    }
}
