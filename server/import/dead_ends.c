// Names each network that has a device which we do not simulate, and keeps pumps from bursting it.
//
// Such a device may be the network's way out. Without it the network is a dead end, and so is whatever drains only into
// it. A machine that would go on pushing gas into one loses its output port, so that no script can start it again.
#include "server/import/base.h"

static const Port inlets[] = {PORT_INPUT, PORT_INPUT2}, outlets[] = {PORT_OUTPUT, PORT_OUTPUT2};

typedef struct {
    uint32_t piece, next;
} Feeder;

typedef struct {
    Base *base;
    uint32_t *first_feeder; // by network: the devices whose outputs are on it
    LIST(Feeder) feeders;
    bool *has_vent; // by network
    IdList dead_ends;
} Drainage;

static void mark_dead_end(Drainage *drainage, uint32_t index) {
    if (index == NO_ID || drainage->has_vent[index]) return;
    Network *network = &drainage->base->networks.items[index];
    if (!network->lacks_an_outlet) list_push(&drainage->dead_ends, index);
    network->lacks_an_outlet = true;
}

static bool was_at_work(const SavedThing *thing) {
    return saved_number(thing, SAVED_OnOff, 1) != 0 && saved_number(thing, SAVED_Powered, 1) != 0;
}

static void list_feeder(Drainage *drainage, uint32_t piece, uint32_t network) {
    if (network == NO_ID) return;
    list_push(&drainage->feeders, (Feeder){piece, drainage->first_feeder[network]});
    drainage->first_feeder[network] = drainage->feeders.count - 1;
}

static void survey_piece(Drainage *drainage, const Piece *piece) {
    const uint32_t index = (uint32_t)(piece - drainage->base->pieces.items), own = piece->networks[PORT_OWN];
    if (!is_simulated(piece)) {
        for (int port = 0; port < PIPE_PORT_COUNT; port++)
            if (piece->networks[port] != NO_ID)
                guess_about(drainage->base, GUESS_NOT_SIMULATED, piece)->network = piece->networks[port];
        return;
    }
    for (size_t i = 0; i < COUNT_OF(outlets); i++) list_feeder(drainage, index, piece->networks[outlets[i]]);
    if (own == NO_ID || !piece_has_trait(piece, TRAIT(VENT))) return;
    if (!type_draws_power(type_of(piece)))
        drainage->has_vent[own] = true;
    else if (saved_flag(saved_of(drainage->base, piece), SAVED_Mode)) // inward
        list_feeder(drainage, index, own);
}

// A valve stops when its sides are level, and a regulator at its setting.
static bool pushes_without_limit(const Base *base, const Piece *piece) {
    return type_draws_power(type_of(piece)) && !piece_has_trait(piece, TRAIT(VALVE)) &&
           !known_of(base, piece)->layout->limits_its_output;
}

static void stop_feeder(Drainage *drainage, Piece *piece, uint32_t network) {
    const SavedThing *saved = saved_of(drainage->base, piece);
    for (size_t i = 0; i < COUNT_OF(inlets) && was_at_work(saved); i++)
        mark_dead_end(drainage, piece->networks[inlets[i]]);
    if (!pushes_without_limit(drainage->base, piece)) return;
    for (Port port = 0; port < (Port)PIPE_PORT_COUNT; port++) {
        if (piece->networks[port] != network || port == PORT_INPUT || port == PORT_INPUT2) continue;
        piece->networks[port] = NO_ID;
        guess_about(drainage->base, GUESS_DEAD_END, piece)->network = network;
    }
}

void stop_dead_ends(Base *base) {
    Drainage drainage = {.base = base};
    drainage.first_feeder = allocate_zeroed(base->networks.count + 1, sizeof *drainage.first_feeder);
    drainage.has_vent = allocate_zeroed(base->networks.count + 1, sizeof *drainage.has_vent);
    for (uint32_t i = 0; i < base->networks.count; i++) drainage.first_feeder[i] = NO_ID;
    FOR_EACH_PIECE(piece, base) survey_piece(&drainage, piece);

    for (uint32_t i = 0; i < base->guesses.count; i++) {
        const Guess *guess = &base->guesses.items[i];
        if (guess->network == NO_ID || (guess->kind != GUESS_NOT_SIMULATED && guess->kind != GUESS_UNTRACED)) continue;
        const Piece *piece = &base->pieces.items[guess->piece];
        if (!known_of(base, piece)->layout->is_closed && was_at_work(saved_of(base, piece)))
            mark_dead_end(&drainage, guess->network);
    }
    for (uint32_t i = 0; i < drainage.dead_ends.count; i++) {
        const uint32_t network = drainage.dead_ends.items[i];
        for (uint32_t at = drainage.first_feeder[network]; at != NO_ID; at = drainage.feeders.items[at].next)
            stop_feeder(&drainage, &base->pieces.items[drainage.feeders.items[at].piece], network);
    }
    free(drainage.first_feeder);
    free(drainage.has_vent);
    list_free(&drainage.feeders);
    list_free(&drainage.dead_ends);
}
