#include "server/import/runs.h"

static uint32_t network_of(const Runs *runs, uint32_t piece) {
    const Base *base = runs->base;
    if (piece == NO_ID || !base->origins[piece].is_built) return NO_ID;
    const SavedThing *thing = &base->save.things.items[piece];
    const int64_t id = runs->medium == MEDIUM_PIPE ? thing->network : thing->cable;
    if (!id) return NO_ID;
    return id_map_get(runs->medium == MEDIUM_PIPE ? &base->networks_by_id : &base->cables_by_id, (uint64_t)id);
}

static uint32_t piece_at(const Runs *runs, Coord steps) { return id_map_get(&runs->pieces, coord_key(steps)); }
static const Shape *shape_of(const Runs *runs, uint32_t piece) { return runs->base->origins[piece].known->shape; }

// In the world's axes.
static Coord end_direction(const Runs *runs, uint32_t piece, Face end) {
    return turned(runs->base->save.things.items[piece].rotation, coord_step((Coord){0}, end));
}

static Coord scaled(Coord step, int times) { return (Coord){step.x * times, step.y * times, step.z * times}; }

// How many steps lie free beyond a piece's position, up to `most`, and whether its own network comes next.
static int free_steps(const Runs *runs, uint32_t piece, Coord way, int most, bool *meets_own) {
    const Coord from = runs->base->origins[piece].steps;
    *meets_own = false;
    for (int steps = 0; steps <= most; steps++) {
        const uint32_t next = piece_at(runs, coord_add(from, scaled(way, steps + 1)));
        if (next == NO_ID) continue;
        *meets_own = network_of(runs, next) == network_of(runs, piece);
        return steps;
    }
    return most;
}

// A long piece is saved at one point of its length, and we do not know which. A neighbour at one end places the other.
static void stretch(Runs *runs, uint32_t piece) {
    const Shape *shape = shape_of(runs, piece);
    const Coord way = end_direction(runs, piece, (Face)__builtin_ctz(shape->ends));
    const int rest = shape->length - 1;
    bool meets_ahead, meets_behind;
    int ahead = free_steps(runs, piece, way, rest, &meets_ahead);
    int behind = free_steps(runs, piece, scaled(way, -1), rest, &meets_behind);
    if (meets_ahead && !meets_behind && behind > rest - ahead) behind = rest - ahead;
    if (meets_behind && !meets_ahead && ahead > rest - behind) ahead = rest - behind;
    for (int step = -behind; step <= ahead; step++)
        id_map_put(&runs->pieces, coord_key(coord_add(runs->base->origins[piece].steps, scaled(way, step))), piece);
}

Runs runs_find(const Base *base, Medium medium) {
    Runs runs = {.base = base, .medium = medium};
    for (uint32_t i = 0; i < base->save.things.count; i++)
        if (network_of(&runs, i) != NO_ID) id_map_put(&runs.pieces, coord_key(base->origins[i].steps), i);
    for (uint32_t i = 0; i < base->save.things.count; i++)
        if (shape_of(&runs, i)->length > 1 && network_of(&runs, i) != NO_ID) stretch(&runs, i);
    return runs;
}

void runs_free(Runs *runs) {
    id_map_free(&runs->pieces);
    id_map_free(&runs->claimed);
}

static uint64_t end_key(uint32_t piece, Face end) { return (uint64_t)piece * FACE_COUNT + end; }

uint32_t runs_claim(Runs *runs, uint32_t device_origin, const Socket *socket) {
    const Base *base = runs->base;
    const SavedVector rotation = base->save.things.items[device_origin].rotation;
    const uint32_t piece = piece_at(runs, coord_add(base->origins[device_origin].steps, turned(rotation, socket->at)));
    if (piece == NO_ID || coord_equal(socket->outward, (Coord){0})) return network_of(runs, piece);
    const Coord inward = scaled(turned(rotation, socket->outward), -1);
    FOR_EACH_BIT (end, shape_of(runs, piece)->ends) {
        if (!coord_equal(end_direction(runs, piece, (Face)end), inward)) continue;
        id_map_put(&runs->claimed, end_key(piece, (Face)end), device_origin);
        return network_of(runs, piece);
    }
    return NO_ID;
}

static void add_if_loose(const Runs *runs, uint32_t piece, Face end, LooseEnds *ends) {
    const Shape *shape = shape_of(runs, piece);
    const Coord way = end_direction(runs, piece, end);
    Coord at = runs->base->origins[piece].steps;
    for (int step = 1; step < shape->length && piece_at(runs, coord_add(at, way)) == piece; step++)
        at = coord_add(at, way);
    const Coord toward = coord_add(at, way);
    const uint32_t network = network_of(runs, piece);
    if (network_of(runs, piece_at(runs, toward)) != network && id_map_get(&runs->claimed, end_key(piece, end)) == NO_ID)
        list_push(ends, (LooseEnd){at, toward, network, shape->ends != ANY_END});
}

LooseEnds runs_loose_ends(const Runs *runs) {
    LooseEnds ends = {0};
    for (uint32_t piece = 0; piece < runs->base->save.things.count; piece++) {
        if (network_of(runs, piece) == NO_ID) continue;
        FOR_EACH_BIT (end, shape_of(runs, piece)->ends) add_if_loose(runs, piece, (Face)end, &ends);
    }
    return ends;
}
