// Holds the traced wiring against what the save shows to be working. A device that had power keeps it, whatever we
// failed to trace, and one that had none gets none from a guess.
#include "server/import/base.h"

typedef struct {
    bool is_live;    // something on it had power
    bool has_source; // that we simulate
} Circuit;

static bool is_cable(uint32_t cable) { return cable < ON_MAINS; }

static bool draws_power(const Base *base, const Piece *piece) {
    if (piece->origin == NO_ID || piece->is_extra || !type_is_device(type_of(piece))) return false;
    return known_of(base, piece)->has_power && known_of(base, piece)->power_role == POWER_DRAWS;
}

static bool is_starved(const SavedThing *thing) {
    return saved_flag(thing, SAVED_OnOff) && saved_number(thing, SAVED_Powered, 1) == 0;
}

static void survey_source(Base *base, const Piece *piece, Circuit *circuits) {
    const PowerRole role = known_of(base, piece)->power_role;
    const uint32_t fed = role == POWER_MAKES ? piece->power : piece->power_out;
    if (role == POWER_DRAWS || !is_cable(fed)) return;
    if (is_simulated(piece)) {
        circuits[fed].has_source = true;
        // A transformer's power comes from its input, where a battery's comes from its charge.
        if (role == POWER_BRIDGES && is_cable(piece->power) && saved_has(saved_of(base, piece), SAVED_OutputSetting))
            circuits[piece->power].is_live |= saved_flag(saved_of(base, piece), SAVED_Powered);
    } else if (saved_number(saved_of(base, piece), SAVED_OnOff, 1) != 0) {
        guess_about(base, GUESS_NOT_SIMULATED, piece)->cable = fed;
        base->cables.items[fed].may_have_lost_source |= saved_flag(saved_of(base, piece), SAVED_OnOff);
    }
}

static void reconcile_power(Base *base) {
    Circuit *circuits = allocate_zeroed(base->cables.count + 1, sizeof *circuits);
    FOR_EACH_PIECE(piece, base) {
        if (piece->origin != NO_ID) survey_source(base, piece, circuits);
        if (draws_power(base, piece) && is_cable(piece->power))
            circuits[piece->power].is_live |= saved_flag(saved_of(base, piece), SAVED_Powered);
    }
    for (uint32_t i = 0; i < base->cables.count; i++) {
        Cable *cable = &base->cables.items[i];
        cable->is_supplied = circuits[i].is_live && (!circuits[i].has_source || cable->may_have_lost_source);
        if (cable->is_supplied) guess_at(base, GUESS_SUPPLIED, cell_of_steps(cable->steps))->cable = i;
    }
    FOR_EACH_PIECE(piece, base) {
        // A door that is worked by hand has no cable in the game, and always reads as powered.
        if (piece_has_trait(piece, TRAIT(DOOR)) && !known_of(base, piece)->has_power) piece->power = ON_MAINS;
        if (!draws_power(base, piece)) continue;
        const SavedThing *thing = saved_of(base, piece);
        if (is_starved(thing)) {
            const bool would_run = is_cable(piece->power) ? circuits[piece->power].is_live : true;
            if (would_run && piece->is_power_guessed) piece->power = NO_ID;
            if (is_simulated(piece)) guess_about(base, GUESS_UNPOWERED, piece);
        } else if (piece->power == NO_ID && (!base->cables.count || saved_flag(thing, SAVED_Powered))) {
            piece->power = ON_MAINS;
        }
        if (piece->power == ON_MAINS && base->cables.count) guess_about(base, GUESS_ON_MAINS, piece);
    }
    free(circuits);
}

static bool share_data(const Piece *a, const Piece *b) {
    for (int i = 0; i < MOST_DATA_PORTS; i++)
        for (int j = 0; j < MOST_DATA_PORTS; j++)
            if (a->data[i] != NO_ID && a->data[i] == b->data[j]) return true;
    return false;
}

// A chip may have a pin that it cannot reach, so only a data port that was guessed is moved.
static void bring_within_reach(Base *base, Piece *user, Piece *used) {
    if (!used || used == user || !type_is_device(type_of(used)) || share_data(user, used)) return;
    if (user->data[0] == NO_ID && user->is_data_guessed) {
        user->data[0] = used->data[0] == NO_ID ? ON_MAINS : used->data[0];
        guess_about(base, GUESS_DATA_BY_USE, user);
    }
    if (user->data[0] == NO_ID || !used->is_data_guessed || share_data(user, used)) return;
    used->data[0] = user->data[0];
    used->is_data_guessed = false;
    guess_about(base, GUESS_DATA_BY_USE, used);
}

static void reach_named_devices(Base *base, Piece *user, const SavedThing *names) {
    for (uint32_t i = 0; i < names->value_count; i++)
        if (saved_tag_is_id(names->values[i].tag))
            bring_within_reach(base, user, piece_with_id(base, names->values[i].number));
}

void reconcile_wiring(Base *base) {
    reconcile_power(base);
    FOR_EACH_PIECE(piece, base) {
        if (piece->origin == NO_ID || !type_is_device(type_of(piece))) continue;
        if (!base->cables.count) {
            piece->data[0] = ON_MAINS;
        } else if (!piece->is_extra && saved_flag(saved_of(base, piece), SAVED_Powered)) {
            reach_named_devices(base, piece, saved_of(base, piece));
            FOR_EACH_CHILD(child, base, piece->origin)
            reach_named_devices(base, piece, &base->save.things.items[child]);
        }
    }
}
