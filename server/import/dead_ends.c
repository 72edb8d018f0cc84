// Names each network that has a device which we do not simulate, and keeps pumps from bursting it.
//
// Such a device may be the network's way out. If no other way leads to the open, the network is a dead end, and so is
// whatever drains into it. A machine that would go on pushing gas into one loses its output port, so that no script can
// start it again. One that only sends the dead end's own gas round a loop does no harm, and is left alone.
#include "server/import/base.h"

#define OPEN_AIR NO_ID

typedef enum { DOWNSTREAM, UPSTREAM, WAY_COUNT } Way;

// A way for gas through one device. Each is on two lists: of those that leave a network, and of those that enter one.
typedef struct {
    uint32_t piece;
    Port outlet;
    uint32_t leads_to[WAY_COUNT], next[WAY_COUNT];
} Passage;

typedef struct {
    uint32_t first[WAY_COUNT];
    unsigned marks;
} Node;

enum { VENTS = 1, IS_DEAD_END = 2, GETS_ITS_GAS = 4 };

typedef struct {
    Base *base;
    Node *nodes; // beside base->networks
    LIST(Passage) passages;
} Drainage;

static void add_passage(Drainage *drainage, const Piece *piece, uint32_t from, Port outlet) {
    const uint32_t to = piece->networks[outlet];
    if (to == NO_ID) return;
    Passage passage = {(uint32_t)(piece - drainage->base->pieces.items), outlet, {to, from}, {NO_ID, NO_ID}};
    passage.next[UPSTREAM] = drainage->nodes[to].first[UPSTREAM];
    drainage->nodes[to].first[UPSTREAM] = drainage->passages.count;
    if (from != OPEN_AIR) {
        passage.next[DOWNSTREAM] = drainage->nodes[from].first[DOWNSTREAM];
        drainage->nodes[from].first[DOWNSTREAM] = drainage->passages.count;
    }
    list_push(&drainage->passages, passage);
}

static void survey_vent(Drainage *drainage, const Piece *vent) {
    const SavedThing *saved = saved_of(drainage->base, vent);
    if (type_draws_power(type_of(vent)) && saved_flag(saved, SAVED_Mode)) // inward
        add_passage(drainage, vent, OPEN_AIR, PORT_OWN);
    else if (!type_draws_power(type_of(vent)))
        drainage->nodes[vent->networks[PORT_OWN]].marks |= VENTS;
}

static void survey_piece(Drainage *drainage, const Piece *piece) {
    if (!is_simulated(piece)) {
        for (int port = 0; port < PIPE_PORT_COUNT; port++)
            if (piece->networks[port] != NO_ID)
                guess_about(drainage->base, GUESS_NOT_SIMULATED, piece)->network = piece->networks[port];
        return;
    }
    if (piece->networks[PORT_OWN] != NO_ID && piece_has_trait(piece, TRAIT(VENT))) survey_vent(drainage, piece);
    for (Port inlet = PORT_INPUT; inlet <= PORT_INPUT2; inlet++) {
        if (piece->networks[inlet] == NO_ID) continue;
        add_passage(drainage, piece, piece->networks[inlet], PORT_OUTPUT);
        add_passage(drainage, piece, piece->networks[inlet], PORT_OUTPUT2);
    }
    // An open valve passes gas either way.
    if (piece_has_trait(piece, TRAIT(VALVE)) && known_of(drainage->base, piece)->layout->is_reversible &&
        piece->networks[PORT_OUTPUT] != NO_ID)
        add_passage(drainage, piece, piece->networks[PORT_OUTPUT], PORT_INPUT);
}

// Passes a mark on through devices that were at work, to every network but those with the mark `barrier`.
static void spread(Drainage *drainage, unsigned mark, Way way, unsigned barrier) {
    IdList queue = {0};
    for (uint32_t i = 0; i < drainage->base->networks.count; i++)
        if (drainage->nodes[i].marks & mark) list_push(&queue, i);
    for (uint32_t i = 0; i < queue.count; i++) {
        uint32_t at = drainage->nodes[queue.items[i]].first[way];
        for (; at != NO_ID; at = drainage->passages.items[at].next[way]) {
            const Passage *passage = &drainage->passages.items[at];
            const uint32_t next = passage->leads_to[way];
            if (next == OPEN_AIR || drainage->nodes[next].marks & (mark | barrier)) continue;
            if (!was_at_work(saved_of(drainage->base, &drainage->base->pieces.items[passage->piece]))) continue;
            drainage->nodes[next].marks |= mark;
            list_push(&queue, next);
        }
    }
    list_free(&queue);
}

static bool was_a_way_out(const Base *base, const Guess *guess) {
    if (guess->network == NO_ID || (guess->kind != GUESS_NOT_SIMULATED && guess->kind != GUESS_UNTRACED)) return false;
    const Piece *piece = &base->pieces.items[guess->piece];
    return !known_of(base, piece)->layout->is_closed && was_at_work(saved_of(base, piece));
}

// A valve stops when its sides are level, and a regulator at its setting.
static bool pushes_without_limit(const Base *base, const Piece *piece) {
    const bool pushes = type_draws_power(type_of(piece)) || piece_has_trait(piece, TRAIT(PUMP));
    return pushes && !piece_has_trait(piece, TRAIT(VALVE)) && !known_of(base, piece)->layout->limits_its_output;
}

static void cut_if_filling_a_dead_end(Drainage *drainage, const Passage *passage) {
    Piece *piece = &drainage->base->pieces.items[passage->piece];
    const uint32_t from = passage->leads_to[UPSTREAM], to = piece->networks[passage->outlet];
    if (to == NO_ID || !(drainage->nodes[to].marks & IS_DEAD_END) || !pushes_without_limit(drainage->base, piece))
        return;
    if (from != OPEN_AIR && drainage->nodes[from].marks & GETS_ITS_GAS) return;
    piece->networks[passage->outlet] = NO_ID;
    guess_about(drainage->base, GUESS_DEAD_END, piece)->network = to;
}

void stop_dead_ends(Base *base) {
    Drainage drainage = {.base = base, .nodes = allocate_zeroed(base->networks.count + 1, sizeof(Node))};
    for (uint32_t i = 0; i < base->networks.count; i++) drainage.nodes[i] = (Node){.first = {NO_ID, NO_ID}};
    FOR_EACH_PIECE(piece, base) survey_piece(&drainage, piece);
    spread(&drainage, VENTS, UPSTREAM, 0);
    for (uint32_t i = 0; i < base->guesses.count; i++) {
        const Guess *guess = &base->guesses.items[i];
        if (was_a_way_out(base, guess) && !(drainage.nodes[guess->network].marks & VENTS))
            drainage.nodes[guess->network].marks |= IS_DEAD_END | GETS_ITS_GAS;
    }
    spread(&drainage, GETS_ITS_GAS, DOWNSTREAM, 0);
    spread(&drainage, IS_DEAD_END, UPSTREAM, VENTS);
    for (uint32_t i = 0; i < drainage.passages.count; i++)
        cut_if_filling_a_dead_end(&drainage, &drainage.passages.items[i]);
    free(drainage.nodes);
    list_free(&drainage.passages);
}
