// Frames, walls, windows and doors: where each sits, and whether it is finished.
#include "server/import/base.h"

#include <math.h>
#include <string.h>

// The oldest version on which the table's build states were checked.
enum { OLDEST_CHECKED_BUILD = 4258 };
#define LEAST_HELD_MOLES 15.0 // about 5 kPa in a cell

static bool is_old(const Base *base) { return save_build_number(&base->save) < OLDEST_CHECKED_BUILD; }

static int highest_state(const Base *base, const SavedThing *thing) {
    return base->save.prefabs.items[thing->prefab].highest_state;
}

static bool is_finished(const Base *base, uint32_t origin) {
    const SavedThing *thing = &base->save.things.items[origin];
    const Recipe *recipe = base->origins[origin].recipe;
    if (!thing->has_build_state) return true;
    if (recipe->is_checked && !(is_old(base) && recipe->family == FAMILY_DOOR))
        return thing->build_state >= recipe->finished_state;
    if (recipe->family == FAMILY_DOOR && thing->build_state >= 0 && saved_flag(thing, SAVED_Powered)) return true;
    return thing->build_state >= recipe->finished_state && thing->build_state == highest_state(base, thing);
}

// Mixing levels each gas by itself, so a room may be at its planet's pressure and still show that it is shut.
static bool holds_pressure(const Base *base, Side side) {
    if (is_filled(base, side.cell) || is_filled(base, side_beyond(side))) return false;
    const Gas near = gases_at(base, side.cell), far = gases_at(base, side_beyond(side));
    return moles_apart(&near, &far) > fmax(LEAST_HELD_MOLES, 0.2 * fmax(gas_total_moles(&near), gas_total_moles(&far)));
}

static Piece *piece_on(const Base *base, Side side) { return piece_in_mount(base, side.cell, (Mount)side.axis); }

static bool is_bare(const Base *base, Side side) {
    return !piece_on(base, side) && !is_filled(base, side.cell) && !is_filled(base, side_beyond(side));
}

static bool bounds_a_room(const Base *base, Side side) {
    return site_or_blank(base, side.cell).room != site_or_blank(base, side_beyond(side)).room;
}

static Piece *mount_piece(Base *base, ThingKind kind, uint32_t origin, Coord at, Mount mount, bool is_airtight) {
    site_make(base, at)->mounts[mount] = base->pieces.count;
    Piece *piece = piece_add(base, kind, origin, at);
    piece->face = mount == MOUNT_CENTRE ? 0 : (Face)(mount * 2);
    piece->is_airtight = is_airtight;
    return piece;
}

// A mount holds one structure here and may hold two in the game, where air must pass both. The tighter one stays.
static void claim_mount(Base *base, uint32_t origin, Coord at, Mount mount, bool is_airtight) {
    const ThingKind kind = base->origins[origin].recipe->kind;
    Piece *holder = piece_in_mount(base, at, mount);
    if (!holder) {
        mount_piece(base, kind, origin, at, mount, is_airtight);
        return;
    }
    base->origins[origin].fate = FATE_MERGED;
    const Piece rival = {.kind = kind, .origin = origin, .is_airtight = is_airtight};
    const bool is_panel_on_door = type_is_device(type_of(holder)) && !type_is_device(thing_types[kind]);
    if (is_panel_on_door && is_airtight && holder->is_airtight &&
        type_find_member(type_of(holder), "always_block_air")) {
        if (!holder->always_blocks_air) guess_about(base, GUESS_SHARED_FACE, holder);
        holder->always_blocks_air = true;
    }
    if (stops_air(base, holder) || !stops_air(base, &rival)) return;
    Origin *loser = &base->origins[holder->origin], *winner = &base->origins[origin];
    winner->piece = loser->piece;
    winner->fate = FATE_IMPORTED;
    loser->piece = NO_ID;
    loser->fate = FATE_MERGED;
    holder->kind = kind;
    holder->origin = origin;
    holder->label = base->save.things.items[origin].label;
    holder->is_airtight = true;
}

static void place_frame(Base *base, uint32_t origin) {
    const Origin *from = &base->origins[origin];
    if (!is_cell_centre(from->steps)) return;
    // Side and corner frames fill only part of their cell, which the save shows by keeping air there.
    const Site site = site_or_blank(base, cell_of_steps(from->steps));
    const bool can_fill = from->recipe->is_checked || (site.atmosphere == NO_ID && site.room == NO_ID);
    claim_mount(base, origin, site.at, MOUNT_CENTRE, can_fill && is_finished(base, origin));
}

static void place_door(Base *base, uint32_t origin) {
    const Origin *from = &base->origins[origin];
    Side side;
    if (!side_at(from->steps, &side)) {
        // The middle of a gate may fall between faces, so it takes the nearest one in its plane.
        if (!from->recipe->reach) return;
        const Coord forward = forward_of(&base->save.things.items[origin]);
        Coord steps = from->steps;
        side.axis = forward.x ? 0 : forward.y ? 1 : 2;
        *coord_axis(&steps, side.axis) -= STEPS_PER_CELL / 2;
        side.cell = cell_of_steps(steps);
    }
    claim_mount(base, origin, side.cell, (Mount)side.axis, is_finished(base, origin));
}

static void place_panel(Base *base, uint32_t origin) {
    Side side;
    if (side_at(base->origins[origin].steps, &side))
        claim_mount(base, origin, side.cell, (Mount)side.axis, is_finished(base, origin));
}

static void mark_grating(Base *base, uint32_t origin) {
    Side side;
    if (side_at(base->origins[origin].steps, &side)) site_make(base, side.cell)->gratings |= (uint8_t)(1 << side.axis);
}

// A frame that leaves air in its cell is walled on each side that keeps a room's gas from it.
static void wall_in_frame(Base *base, uint32_t origin, Coord at) {
    for (Face face = 0; face < (Face)FACE_COUNT; face++) {
        const Side side = side_of(at, face);
        if (is_bare(base, side) && bounds_a_room(base, side) && holds_pressure(base, side))
            guess_about(base, GUESS_HOLDS_PRESSURE,
                        mount_piece(base, THING_WALL, origin, side.cell, (Mount)side.axis, true));
    }
}

// Where we have not seen a prefab's states, in this version of the game, pressure across it outweighs the table.
static void finish_by_evidence(Base *base, Piece *piece) {
    const Recipe *recipe = base->origins[piece->origin].recipe;
    const SavedThing *thing = saved_of(base, piece);
    if (piece->is_airtight || (recipe->is_checked && !is_old(base))) return;
    const bool may_be_finished = !piece_has_trait(piece, TRAIT(FRAME)) && thing->build_state >= recipe->finished_state;
    if (!may_be_finished && thing->build_state != highest_state(base, thing)) return;
    if (piece_has_trait(piece, TRAIT(FRAME))) {
        wall_in_frame(base, piece->origin, piece->at);
        return;
    }
    piece->is_airtight = holds_pressure(base, side_of(piece->at, piece->face));
    if (piece->is_airtight) guess_about(base, GUESS_HOLDS_PRESSURE, piece);
}

static void widen_gate(Base *base, uint32_t origin) {
    const Origin *from = &base->origins[origin];
    if (from->piece == NO_ID) return;
    const Piece gate = base->pieces.items[from->piece];
    const int reach = from->recipe->reach, axis = (int)gate.face / 2;
    const uint32_t pieces_before = base->pieces.count;
    for (int along = -reach; along <= reach; along++) {
        for (int across = -reach; across <= reach; across++) {
            Side side = {gate.at, axis};
            *coord_axis(&side.cell, (axis + 1) % AXIS_COUNT) += along;
            *coord_axis(&side.cell, (axis + 2) % AXIS_COUNT) += across;
            if (!is_bare(base, side)) continue;
            // Beside a gate in a hillside there is rock, and then no air on one side.
            const bool is_open = saved_flag(saved_of(base, &gate), SAVED_Open);
            const bool has_air = site_or_blank(base, side.cell).atmosphere != NO_ID &&
                                 site_or_blank(base, side_beyond(side)).atmosphere != NO_ID;
            if (is_open ? has_air && bounds_a_room(base, side)
                        : bounds_a_room(base, side) || holds_pressure(base, side))
                mount_piece(base, gate.kind, origin, side.cell, (Mount)axis, gate.is_airtight);
        }
    }
    if (base->pieces.count == pieces_before) return;
    guess_about(base, GUESS_GATE, &base->pieces.items[from->piece]);
    base->pieces.items[from->piece].next_leaf = pieces_before;
    for (uint32_t i = pieces_before; i < base->pieces.count; i++)
        base->pieces.items[i].next_leaf = i + 1 < base->pieces.count ? i + 1 : from->piece;
}

static bool fills_a_gap(const Base *base, Coord at) {
    const Site site = site_or_blank(base, at);
    if (site.room != NO_ID || site.atmosphere != NO_ID || site.mounts[MOUNT_CENTRE] != NO_ID) return false;
    for (Face face = 0; face < (Face)FACE_COUNT; face++)
        if (is_bare(base, side_of(at, face)) && bounds_a_room(base, side_of(at, face))) return true;
    return false;
}

// An unknown structure without switches, which sits just where a room ends, is what ends it.
static void place_by_position(Base *base, uint32_t origin) {
    const SavedThing *thing = &base->save.things.items[origin];
    const Coord steps = base->origins[origin].steps;
    if (thing->has_states || thing->network || thing->cable || thing->build_state != highest_state(base, thing)) return;
    Side side;
    if (side_at(steps, &side) && is_bare(base, side) && bounds_a_room(base, side))
        guess_about(base, GUESS_PANEL_BY_PLACE,
                    mount_piece(base, THING_WALL, origin, side.cell, (Mount)side.axis, true));
    else if (is_cell_centre(steps) && fills_a_gap(base, cell_of_steps(steps)))
        guess_about(base, GUESS_PANEL_BY_PLACE,
                    mount_piece(base, THING_FRAME, origin, cell_of_steps(steps), MOUNT_CENTRE, true));
}

static void for_each_built(Base *base, Family family, void (*visit)(Base *, uint32_t origin)) {
    for (uint32_t i = 0; i < base->save.things.count; i++)
        if (base->origins[i].is_built && base->origins[i].recipe->family == family) visit(base, i);
}

void place_structures(Base *base) {
    for_each_built(base, FAMILY_FRAME, place_frame);
    for_each_built(base, FAMILY_DOOR, place_door);
    for_each_built(base, FAMILY_PANEL, place_panel);
    for_each_built(base, FAMILY_GRATING, mark_grating);
    for (uint32_t i = 0; i < base->pieces.count; i++) finish_by_evidence(base, &base->pieces.items[i]);
    for_each_built(base, FAMILY_DOOR, widen_gate);
    for_each_built(base, FAMILY_UNKNOWN, place_by_position);
}

static double pressure_kpa_at(const Base *base, Coord at) {
    const Gas gas = gases_at(base, at);
    const double moles = gas_total_moles(&gas);
    return moles > 0 ? moles * GAS_CONSTANT * gas.energy_j / gas_heat_capacity(&gas) / CELL_VOLUME_L : 0;
}

// Past its limit a panel is harmed on every tick, so one that is unharmed there is stronger than we thought.
void note_strong_panels(Base *base) {
    FOR_EACH_PIECE(piece, base) {
        if (piece->origin == NO_ID || type_of(piece)->max_pressure_kpa == 0 || !stops_air(base, piece)) continue;
        const Side side = side_of(piece->at, piece->face);
        const double limit_kpa =
            fmax(base->origins[piece->origin].recipe->max_pressure_kpa, type_of(piece)->max_pressure_kpa);
        const double across_kpa = fabs(pressure_kpa_at(base, side.cell) - pressure_kpa_at(base, side_beyond(side)));
        if (across_kpa <= limit_kpa || saved_of(base, piece)->damage > 0) continue;
        if (is_filled(base, side.cell) || is_filled(base, side_beyond(side))) continue;
        piece->is_unbreakable = true;
        guess_about(base, GUESS_STRONG, piece);
    }
}
