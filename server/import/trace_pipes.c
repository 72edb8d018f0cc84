// Which pipe network is at each port of a device. The save does not say, so it is read from the pipes around it:
// first at the sockets that we know, and then from loose ends, as far as those leave no choice.
#include "server/import/nearby.h"

#define EVERY_PORT ((1U << PIPE_PORT_COUNT) - 1)
#define FUEL_SHARE 0.5 // exhaust has far less
#define SAME_GAS_SHARE 0.1

// A stand-in has no ports, but its networks are noted all the same, so that they can be named.
static PortSet ports_of(const Base *base, const Piece *piece) {
    if (piece->origin == NO_ID || saved_of(base, piece)->network) return 0;
    if (!is_simulated(piece)) return known_of(base, piece)->has_pipes ? EVERY_PORT : 0;
    PortSet ports = 0;
    for (Port port = 0; port < (Port)PIPE_PORT_COUNT; port++)
        if (type_has_port(type_of(piece), port)) ports |= 1U << port;
    return ports;
}

static PortSet empty_ports(const Base *base, const Piece *piece) {
    PortSet ports = ports_of(base, piece);
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (piece->networks[port] != NO_ID) ports &= (PortSet) ~(1U << port);
    return ports;
}

// The game gives a machine an Error while it lacks a network.
static bool ran_without_error(const SavedThing *thing) {
    return saved_flag(thing, SAVED_OnOff) && saved_flag(thing, SAVED_Powered) &&
           saved_number(thing, SAVED_Error, 1) == 0;
}

static PortSet seen_ports(const Layout *layout) {
    PortSet ports = 0;
    for (int i = 0; i < MOST_SOCKETS; i++)
        if (layout->sockets[i].standing == SOCKET_SEEN && layout->sockets[i].joins < JOINS_POWER)
            ports |= 1U << layout->sockets[i].joins;
    return ports;
}

static bool is_filled_tank(const Base *base, const Piece *piece) {
    const Gas gas = gases_of(base, base->origins[piece->origin].atmosphere);
    return piece_has_trait(piece, TRAIT(TANK)) && gas_total_moles(&gas) > 0;
}

// A socket that has been seen, with no pipe at it, is open in the game too, unless the save shows otherwise: a machine
// ran, or a tank's gas is also in a pipe that points at it.
static PortSet sought_ports(const Base *base, const Piece *piece) {
    const PortSet empty = empty_ports(base, piece);
    if (!empty) return 0;
    const PortSet seen = seen_ports(known_of(base, piece)->layout);
    if (!is_simulated(piece)) return seen ? 0 : empty;
    return ran_without_error(saved_of(base, piece)) || is_filled_tank(base, piece) ? empty : empty & (PortSet)~seen;
}

static bool suits(const Base *base, const Piece *piece, Port port, uint32_t network) {
    const Layout *layout = known_of(base, piece)->layout;
    const PortSet refusing = base->networks.items[network].is_for_liquid ? layout->gas_ports : layout->liquid_ports;
    return !(refusing >> port & 1);
}

static void join_sockets(Runs *runs, Piece *piece) {
    const Base *base = runs->base;
    const Layout *layout = known_of(base, piece)->layout;
    for (const Socket *socket = layout->sockets; socket < layout->sockets + MOST_SOCKETS; socket++) {
        if (!socket->standing || socket->joins >= JOINS_POWER || !(empty_ports(base, piece) >> socket->joins & 1))
            continue;
        const uint32_t network = runs_claim(runs, piece->origin, socket);
        if (network != NO_ID && suits(base, piece, (Port)socket->joins, network))
            piece->networks[socket->joins] = network;
    }
}

// The other side of a landing pad's connector is the pad.
static void join_pad(const Base *base, Piece *piece) {
    const uint32_t pad = id_map_get(&base->networks_by_id, (uint64_t)saved_of(base, piece)->pad);
    const PortSet other_side = empty_ports(base, piece) & (PortSet)~seen_ports(known_of(base, piece)->layout);
    if (pad != NO_ID && other_side) piece->networks[__builtin_ctz(other_side)] = pad;
}

static bool is_joined_to(const Piece *piece, uint32_t network) {
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (piece->networks[port] == network) return true;
    return false;
}

// A tank mixes with its network on every tick, so the two hold the same gas.
static bool could_be_pooled(const Base *base, const Piece *tank, uint32_t network) {
    const Gas own = gases_of(base, base->origins[tank->origin].atmosphere);
    const Gas piped = gases_of(base, base->networks.items[network].atmosphere);
    return moles_apart(&own, &piped) <= SAME_GAS_SHARE * gas_total_moles(&own);
}

static bool holds_fuel(const Base *base, uint32_t network) {
    const Gas gas = gases_of(base, base->networks.items[network].atmosphere);
    const double fuel = gas.moles[SPECIES_METHANE] + gas.moles[SPECIES_HYDROGEN];
    const double oxidiser = gas.moles[SPECIES_OXYGEN] + gas.moles[SPECIES_NITROUS_OXIDE];
    return fuel > 0 && oxidiser > 0 && fuel + oxidiser > FUEL_SHARE * gas_total_moles(&gas);
}

static PortSet ports_for(const Base *base, const Piece *piece, uint32_t network) {
    if (is_joined_to(piece, network)) return 0;
    if (piece_has_trait(piece, TRAIT(TANK)) && !could_be_pooled(base, piece, network)) return 0;
    PortSet ports = 0;
    FOR_EACH_BIT (port, sought_ports(base, piece))
        if (suits(base, piece, (Port)port, network)) ports |= 1U << port;
    if (known_of(base, piece)->layout->burns_its_input)
        ports &= 1U << (holds_fuel(base, network) ? PORT_INPUT : PORT_OUTPUT);
    return ports;
}

static void join_nearby(Base *base, const Seeker *seeker) {
    Piece *piece = &base->pieces.items[seeker->piece];
    const bool any_port_will_do = known_of(base, piece)->layout->is_reversible || !is_simulated(piece);
    PortSet choices[MOST_NEARBY];
    for (unsigned i = 0; i < seeker->count; i++) choices[i] = ports_for(base, piece, seeker->networks[i]);
    for (unsigned i = 0; i < seeker->count; i++) {
        const PortSet open = choices[i] & empty_ports(base, piece);
        if (!open) continue;
        const bool is_tied =
            i + 1 < seeker->count && choices[i + 1] == choices[i] && seeker->ranks[i + 1] == seeker->ranks[i];
        if (any_port_will_do || (__builtin_popcount(open) == 1 && !is_tied)) {
            piece->networks[__builtin_ctz(open)] = seeker->networks[i];
            if (is_simulated(piece)) guess_about(base, GUESS_NEARBY, piece)->network = seeker->networks[i];
            continue;
        }
        guess_about(base, GUESS_UNTRACED, piece)->network = seeker->networks[i];
        if (is_tied) choices[i + 1] = 0;
        if (is_tied) guess_about(base, GUESS_UNTRACED, piece)->network = seeker->networks[i + 1];
    }
}

// The type is always open, where the game's has a lever.
static void disconnect_if_shut(Base *base, Piece *piece) {
    if (!piece_has_trait(piece, TRAIT(IGNORES_ON)) || piece->networks[PORT_INPUT] == NO_ID) return;
    if (saved_number(saved_of(base, piece), SAVED_OnOff, 1) != 0) return;
    piece->networks[PORT_INPUT] = NO_ID;
    guess_about(base, GUESS_SHUT, piece);
}

void trace_pipes(Base *base) {
    Runs runs = runs_find(base, MEDIUM_PIPE);
    Seekers seekers = {0};
    FOR_EACH_PIECE(piece, base) {
        if (!ports_of(base, piece)) continue;
        join_sockets(&runs, piece);
        join_pad(base, piece);
        if (sought_ports(base, piece)) list_push(&seekers, (Seeker){.piece = (uint32_t)(piece - base->pieces.items)});
    }
    find_nearby_networks(&runs, &seekers);
    bool *is_untraced = allocate_zeroed(base->pieces.count + 1, sizeof *is_untraced);
    const uint32_t first_guess = base->guesses.count;
    for (uint32_t i = 0; i < seekers.count; i++) join_nearby(base, &seekers.items[i]);
    for (uint32_t i = first_guess; i < base->guesses.count; i++)
        is_untraced[base->guesses.items[i].piece] |= base->guesses.items[i].kind == GUESS_UNTRACED;
    FOR_EACH_PIECE(piece, base) {
        const PortSet empty = is_simulated(piece) ? empty_ports(base, piece) : 0;
        if (!empty || is_untraced[piece - base->pieces.items]) continue;
        const bool had_a_pipe = empty == ports_of(base, piece) && ran_without_error(saved_of(base, piece));
        // Furnaces, trays and connectors work with some of their ports, or none.
        const bool needs_them = !type_has_port(type_of(piece), PORT_VESSEL) || type_draws_power(type_of(piece)) ||
                                piece_has_trait(piece, TRAIT(TANK));
        if (had_a_pipe || needs_them) guess_about(base, had_a_pipe ? GUESS_UNTRACED : GUESS_OPEN_PORT, piece);
    }
    FOR_EACH_PIECE(piece, base) disconnect_if_shut(base, piece);
    free(is_untraced);
    list_free(&seekers);
    runs_free(&runs);
}
