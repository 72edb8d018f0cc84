// Which cable network is at each power and data port of a device: at the sockets that we know, or else from loose ends.
#include "server/import/nearby.h"

#include <math.h>

typedef struct {
    bool power, power_out, data;
} CablePorts;

static bool is_wired(const Base *base, const Piece *piece) {
    if (piece->origin == NO_ID || piece->is_extra || !type_is_device(type_of(piece)) || saved_of(base, piece)->network)
        return false;
    return known_of(base, piece)->has_power || known_of(base, piece)->has_data;
}

static void add_data(Piece *piece, uint32_t cable) {
    int port = 0;
    while (port < MOST_DATA_PORTS && piece->data[port] != NO_ID && piece->data[port] != cable) port++;
    if (port < MOST_DATA_PORTS) piece->data[port] = cable;
}

static bool joins_power(Joins joins) { return joins == JOINS_POWER || joins == JOINS_POWER_AND_DATA; }
static bool joins_data(Joins joins) { return joins == JOINS_DATA || joins == JOINS_POWER_AND_DATA; }

static void join_sockets(Runs *runs, Piece *piece) {
    const Layout *layout = known_of(runs->base, piece)->layout;
    piece->is_data_guessed = true;
    for (const Socket *socket = layout->sockets; socket < layout->sockets + MOST_SOCKETS; socket++) {
        if (!socket->standing || socket->joins < JOINS_POWER) continue;
        if (socket->standing == SOCKET_SEEN && joins_data(socket->joins)) piece->is_data_guessed = false;
        const uint32_t cable = runs_claim(runs, piece->origin, socket);
        if (cable == NO_ID) continue;
        if (joins_power(socket->joins)) piece->power = cable;
        if (joins_data(socket->joins)) add_data(piece, cable);
        if (socket->joins == JOINS_POWER_OUT) piece->power_out = cable;
    }
}

// A socket that has been seen, with no cable at it, is empty in the game too, unless the device had power.
static CablePorts sought_ports(const Base *base, const Piece *piece) {
    const KnownPrefab *known = known_of(base, piece);
    CablePorts sought = {known->has_power && piece->power == NO_ID,
                         known->power_role == POWER_BRIDGES && piece->power_out == NO_ID,
                         known->has_data && piece->data[0] == NO_ID && piece->is_data_guessed};
    const bool had_power = known->power_role == POWER_DRAWS && saved_flag(saved_of(base, piece), SAVED_Powered);
    for (int i = 0; i < MOST_SOCKETS; i++) {
        const Socket *socket = &known->layout->sockets[i];
        if (socket->standing != SOCKET_SEEN) continue;
        if (joins_power(socket->joins) && !had_power) sought.power = false;
        if (socket->joins == JOINS_POWER_OUT) sought.power_out = false;
    }
    return sought;
}

// Its input and output look alike, so both are left empty, and each network may have lost its source.
static void give_up_on_bridge(Base *base, const Piece *piece, const Seeker *seeker) {
    for (unsigned i = 0; i < seeker->count; i++) {
        base->cables.items[seeker->networks[i]].may_have_lost_source = true;
        guess_about(base, GUESS_UNTRACED, piece)->cable = seeker->networks[i];
    }
}

// Of several networks, power comes from the only one that is seen to carry any.
static uint32_t power_network(const Seeker *seeker, const bool *carries_power) {
    if (seeker->count == 1) return seeker->networks[0];
    uint32_t found = ON_MAINS;
    for (unsigned i = 0; i < seeker->count; i++) {
        if (!carries_power[seeker->networks[i]]) continue;
        if (found != ON_MAINS) return ON_MAINS;
        found = seeker->networks[i];
    }
    return found;
}

static void join_nearby(Base *base, const Seeker *seeker, const bool *carries_power) {
    Piece *piece = &base->pieces.items[seeker->piece];
    const CablePorts sought = sought_ports(base, piece);
    if (!seeker->count) {
        // A source that we could not place would otherwise go missing without a word.
        const bool is_source = sought.power_out || (sought.power && known_of(base, piece)->power_role == POWER_MAKES);
        if (is_source && base->cables.count && was_at_work(saved_of(base, piece)))
            guess_about(base, GUESS_UNTRACED, piece);
        return;
    }
    if (sought.power_out && (sought.power || seeker->count > 1)) {
        give_up_on_bridge(base, piece, seeker);
        return;
    }
    if (sought.power_out) piece->power_out = seeker->networks[0];
    if (sought.power) {
        piece->power = power_network(seeker, carries_power);
        piece->is_power_guessed = true;
    }
    if (piece->power == ON_MAINS && known_of(base, piece)->power_role != POWER_DRAWS) {
        piece->power = NO_ID;
        give_up_on_bridge(base, piece, seeker);
    }
    for (unsigned i = 0; sought.data && i < seeker->count; i++)
        if (seeker->count == 1 || seeker->networks[i] != piece->power) add_data(piece, seeker->networks[i]);
}

// A fuse sits on a piece of its network.
static void fit_fuses(Base *base, Runs *runs) {
    for (uint32_t i = 0; i < base->save.things.count; i++) {
        Origin *fuse = &base->origins[i];
        if (!fuse->is_built || base->save.things.items[i].cable || fuse->known->rating_w == 0) continue;
        const uint32_t cable = runs_claim(runs, i, &(Socket){0});
        if (cable == NO_ID) continue;
        base->cables.items[cable].fuse_w = fmin(base->cables.items[cable].fuse_w, fuse->known->rating_w);
        fuse->fate = FATE_MERGED;
    }
}

void trace_cables(Base *base) {
    Runs runs = runs_find(base, MEDIUM_CABLE);
    Seekers seekers = {0};
    bool *carries_power = allocate_zeroed(base->cables.count + 1, sizeof *carries_power);
    FOR_EACH_PIECE(piece, base) {
        if (!is_wired(base, piece)) continue;
        join_sockets(&runs, piece);
        if (piece->power != NO_ID) carries_power[piece->power] = true;
        if (piece->power_out != NO_ID) carries_power[piece->power_out] = true;
        const CablePorts sought = sought_ports(base, piece);
        if (sought.power || sought.power_out || sought.data)
            list_push(&seekers, (Seeker){.piece = (uint32_t)(piece - base->pieces.items)});
    }
    find_nearby_networks(&runs, &seekers);
    for (uint32_t i = 0; i < seekers.count; i++) join_nearby(base, &seekers.items[i], carries_power);
    fit_fuses(base, &runs);
    free(carries_power);
    list_free(&seekers);
    runs_free(&runs);
}
