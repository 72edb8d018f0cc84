// The order in which devices act, which decides what a short pipe between two of them reads.
//
// Today's game goes through them in the order of the save. Older builds went from last to first, and some shuffled them
// at every load, so their saves do not state it. Falling ids come close. But a valve, tank or passive vent leaves its
// two sides level, so the save also shows whether it acted before or after a machine that works on the same network.
// And a machine whose input is empty, though another was feeding it, acted after that one.
#include "server/import/base.h"

#include <math.h>

enum { FIRST_BUILD_IN_SAVED_ORDER = 6000, STAGE_SHIFT = 56, LONGEST_CHAIN = 16 };
#define LEVEL_WITHIN 0.002
#define LEAST_MOLES 1e-3 // in 8000 L; less shows nothing

// Within a stage, by falling id. The stages between the last two are for chains of machines.
typedef enum { STAGE_EARLY, STAGE_BY_ID, STAGE_LATE = STAGE_BY_ID + LONGEST_CHAIN + 1 } Stage;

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

static bool is_empty(const Base *base, uint32_t network) {
    const Gas gas = gases_of(base, base->networks.items[network].atmosphere);
    return gas_total_moles(&gas) < LEAST_MOLES;
}

// By network: for an empty one, how many machines in a row have just passed gas on to it. Otherwise 0.
static uint8_t *find_chains(const Base *base) {
    uint8_t *lengths = allocate_zeroed(base->networks.count + 1, sizeof *lengths);
    LIST(const Piece *) machines = {0};
    FOR_EACH_PIECE(piece, base) {
        if (!was_working_on_pipes(base, piece)) continue;
        const uint32_t own = piece->networks[PORT_OWN];
        if (own != NO_ID && piece_has_trait(piece, TRAIT(VENT)) && is_empty(base, own)) lengths[own] = 1;
        if (piece->networks[PORT_INPUT] != NO_ID) list_push(&machines, piece);
    }
    for (int length = 1; length <= LONGEST_CHAIN; length++) {
        for (uint32_t i = 0; i < machines.count; i++) {
            const uint32_t *networks = machines.items[i]->networks;
            if (lengths[networks[PORT_INPUT]] != length - 1 || (length == 1 && is_empty(base, networks[PORT_INPUT])))
                continue;
            for (Port outlet = PORT_OUTPUT; outlet <= PORT_OUTPUT2; outlet++)
                if (networks[outlet] != NO_ID && is_empty(base, networks[outlet]))
                    lengths[networks[outlet]] = (uint8_t)length;
        }
    }
    list_free(&machines);
    return lengths;
}

void order_devices(Base *base) {
    if (save_build_number(&base->save) >= FIRST_BUILD_IN_SAVED_ORDER) {
        FOR_EACH_PIECE(piece, base) piece->turn = piece->origin;
        return;
    }
    bool *is_disturbed = find_disturbed_networks(base);
    uint8_t *chain_lengths = find_chains(base);
    FOR_EACH_PIECE(piece, base) {
        if (piece->origin == NO_ID) continue;
        const bool levels = only_levels(piece) && was_working_on_pipes(base, piece);
        Stage stage = levels ? stage_of_leveller(base, piece, is_disturbed) : STAGE_BY_ID;
        if (stage == STAGE_BY_ID && piece->networks[PORT_INPUT] != NO_ID)
            stage += chain_lengths[piece->networks[PORT_INPUT]];
        const int64_t id = saved_of(base, piece)->id;
        piece->turn = (uint64_t)stage << STAGE_SHIFT | (uint64_t)(id < MAX_REFERENCE_ID ? MAX_REFERENCE_ID - id : 0);
    }
    free(chain_lengths);
    free(is_disturbed);
}
