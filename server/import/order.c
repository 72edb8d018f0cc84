// The order in which devices act, which decides what a short pipe between two of them reads.
//
// Today's game goes through them in the order of the save. Older builds went from last to first, and some shuffled them
// at every load, so their saves do not state it. Falling ids come close. But a valve, tank or passive vent leaves its
// two sides level, so the save also shows whether it acted before or after a machine that works on the same network.
#include "server/import/base.h"

#include <math.h>

enum { FIRST_BUILD_IN_SAVED_ORDER = 6000, STAGE_SHIFT = 62 };
#define LEVEL_WITHIN 0.002
#define LEAST_MOLES 1e-3 // in 8000 L; less shows nothing

typedef enum { STAGE_EARLY, STAGE_BY_ID, STAGE_LATE } Stage;

static bool only_levels(const Piece *piece) {
    return piece_has_trait(piece, TRAIT(VALVE) | TRAIT(TANK) | TRAIT(CONNECTOR)) ||
           (piece_has_trait(piece, TRAIT(VENT)) && !type_draws_power(type_of(piece)));
}

static bool was_working_on_pipes(const Base *base, const Piece *piece) {
    return piece->origin != NO_ID && is_simulated(piece) && type_of(piece)->tick && piece->kind != THING_PIPE &&
           was_at_work(saved_of(base, piece));
}

static Gas gases_at_port(const Base *base, const Piece *piece, Port port) {
    return gases_of(base, base->networks.items[piece->networks[port]].atmosphere);
}

// For the same volume, a gas's pressure follows its energy closely enough.
static Stage stage_of_leveller(const Base *base, const Piece *piece, const bool *is_disturbed) {
    const bool is_between_pipes = piece->networks[PORT_INPUT] != NO_ID && piece->networks[PORT_OUTPUT] != NO_ID;
    const uint32_t vessel = base->origins[piece->origin].atmosphere;
    const bool is_vent = piece_has_trait(piece, TRAIT(VENT));
    if (!is_between_pipes && (piece->networks[PORT_OWN] == NO_ID || (!is_vent && vessel == NO_ID))) return STAGE_BY_ID;
    const Port port = is_between_pipes ? PORT_INPUT : PORT_OWN;
    const Gas near = gases_at_port(base, piece, port);
    const Gas far = is_between_pipes ? gases_at_port(base, piece, PORT_OUTPUT)
                    : is_vent        ? gases_at(base, piece->at)
                                     : gases_of(base, vessel);
    if (gas_total_moles(&near) + gas_total_moles(&far) < LEAST_MOLES) return STAGE_BY_ID;
    if (fabs(near.energy_j - far.energy_j) > LEVEL_WITHIN * fmax(near.energy_j, far.energy_j)) {
        const bool may_be_held_shut = is_between_pipes && near.energy_j < far.energy_j; // as a one-way valve is
        return may_be_held_shut ? STAGE_BY_ID : STAGE_EARLY;
    }
    const bool had_work =
        is_disturbed[piece->networks[port]] || (is_between_pipes && is_disturbed[piece->networks[PORT_OUTPUT]]);
    return had_work ? STAGE_LATE : STAGE_BY_ID;
}

// By network: whether anything but a leveller was acting on it.
static bool *find_disturbed_networks(const Base *base) {
    bool *is_disturbed = allocate_zeroed(base->networks.count + 1, sizeof *is_disturbed);
    FOR_EACH_PIECE(piece, base) {
        if (!was_working_on_pipes(base, piece) || (only_levels(piece) && !piece_has_trait(piece, TRAIT(VALVE))))
            continue;
        for (int port = 0; port < PIPE_PORT_COUNT; port++)
            if (piece->networks[port] != NO_ID) is_disturbed[piece->networks[port]] = true;
    }
    return is_disturbed;
}

void order_devices(Base *base) {
    if (save_build_number(&base->save) >= FIRST_BUILD_IN_SAVED_ORDER) {
        FOR_EACH_PIECE(piece, base) piece->turn = piece->origin;
        return;
    }
    bool *is_disturbed = find_disturbed_networks(base);
    FOR_EACH_PIECE(piece, base) {
        if (piece->origin == NO_ID) continue;
        const bool levels = only_levels(piece) && was_working_on_pipes(base, piece);
        const Stage stage = levels ? stage_of_leveller(base, piece, is_disturbed) : STAGE_BY_ID;
        const int64_t id = saved_of(base, piece)->id;
        piece->turn = (uint64_t)stage << STAGE_SHIFT | (uint64_t)(id < MAX_REFERENCE_ID ? MAX_REFERENCE_ID - id : 0);
    }
    free(is_disturbed);
}
