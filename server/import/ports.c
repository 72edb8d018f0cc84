// Which network is at each port of a device. The save does not say, so it is read from the pipes around it.
#include "server/import/base.h"

#include <math.h>
#include <string.h>

enum { LONGEST_PIPE_STEPS = 10 };

typedef struct {
    Base *base;
    IdMap pipes; // saved things, by their position in steps
} Plumber;

static uint32_t network_of(const Base *base, uint32_t pipe) {
    return pipe == NO_ID ? NO_ID : id_map_get(&base->networks_by_id, (uint64_t)base->save.things.items[pipe].network);
}

static bool is_parallel(Coord a, Coord b) { return a.x * b.x + a.y * b.y + a.z * b.z != 0; }

// A straight pipe opens only along its own z axis, so it may pass a port without joining it.
static bool passes_by(const Base *base, uint32_t pipe, Coord outward) {
    const SavedThing *thing = &base->save.things.items[pipe];
    return !coord_equal(outward, (Coord){0}) && strstr(prefab_name_of(base, thing), "Straight") &&
           !is_parallel(forward_of(thing), outward);
}

// A long piece is saved at one point of its length, which may be some steps from the port that it reaches.
static uint32_t network_at_socket(const Plumber *plumber, uint32_t device, const Socket *socket) {
    const Base *base = plumber->base;
    const Vector rotation = base->save.things.items[device].rotation;
    const Coord outward = turned(rotation, socket->outward);
    Coord steps = coord_add(base->origins[device].steps, turned(rotation, socket->at));
    for (int distance = 0; distance < LONGEST_PIPE_STEPS; distance++, steps = coord_add(steps, outward)) {
        const uint32_t pipe = id_map_get(&plumber->pipes, coord_key(steps));
        if (pipe == NO_ID) continue;
        const bool reaches = !distance || base->origins[pipe].prefab->reach > distance;
        return reaches && !passes_by(base, pipe, outward) ? network_of(base, pipe) : NO_ID;
    }
    return NO_ID;
}

// A tank mixes with its network on every tick, so the two hold the same gas.
static bool fits(const Base *base, const Piece *piece, uint32_t network) {
    if (!piece_has_trait(piece, TRAIT(TANK))) return true;
    const Gas own = gases_of(base, base->origins[piece->origin].atmosphere);
    const Gas piped = gases_of(base, base->networks.items[network].atmosphere);
    return moles_apart(&own, &piped) <= 0.1 * gas_total_moles(&own);
}

static uint32_t only_network_nearby(const Plumber *plumber, const Piece *piece) {
    const Origin *origin = &plumber->base->origins[piece->origin];
    const int reach = origin->prefab->reach;
    uint32_t found = NO_ID;
    for (int x = -reach; x <= reach; x++) {
        for (int y = -reach; y <= reach; y++) {
            for (int z = -reach; z <= reach; z++) {
                const uint32_t pipe =
                    id_map_get(&plumber->pipes, coord_key(coord_add(origin->steps, (Coord){x, y, z})));
                const uint32_t network = network_of(plumber->base, pipe);
                if (network == NO_ID || network == found || !fits(plumber->base, piece, network)) continue;
                if (found != NO_ID) return NO_ID;
                found = network;
            }
        }
    }
    return found;
}

static void connect_sockets(const Plumber *plumber, Piece *piece, const Plumbing *plumbing) {
    Base *base = plumber->base;
    double on = 1;
    if (piece_has_trait(piece, TRAIT(IGNORES_ON)) && saved_value(saved_of(base, piece), FIELD_On, &on) && on == 0) {
        guess_about(base, GUESS_SHUT, piece);
        return;
    }
    bool has_open_port = false;
    for (unsigned i = 0; i < plumbing->socket_count; i++) {
        const Socket *socket = &plumbing->sockets[i];
        piece->networks[socket->port] = network_at_socket(plumber, piece->origin, socket);
        has_open_port |= piece->networks[socket->port] == NO_ID;
    }
    if (has_open_port) guess_about(base, GUESS_OPEN_PORT, piece);
}

static void connect_piece(const Plumber *plumber, Piece *piece) {
    Base *base = plumber->base;
    const Plumbing *plumbing = base->origins[piece->origin].prefab->plumbing;
    if (plumbing->kind == PLUMBING_SOCKETS) connect_sockets(plumber, piece, plumbing);
    if (plumbing->kind == PLUMBING_UNKNOWN) guess_about(base, GUESS_UNCONNECTED, piece);
    if (plumbing->kind != PLUMBING_NEARBY || piece->networks[PORT_OWN] != NO_ID) return;
    piece->networks[PORT_OWN] = only_network_nearby(plumber, piece);
    guess_about(base, piece->networks[PORT_OWN] == NO_ID ? GUESS_UNCONNECTED : GUESS_NEARBY, piece);
}

void connect_devices(Base *base) {
    Plumber plumber = {.base = base};
    for (uint32_t i = 0; i < base->save.things.count; i++)
        if (base->save.things.items[i].network && base->origins[i].is_built)
            id_map_put(&plumber.pipes, coord_key(base->origins[i].steps), i);
    for (uint32_t i = 0; i < base->pieces.count; i++) connect_piece(&plumber, &base->pieces.items[i]);
    id_map_free(&plumber.pipes);
}
