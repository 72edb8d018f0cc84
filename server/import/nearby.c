#include "server/import/nearby.h"

enum { UNSURE_RANK = 1000 }; // past any squared distance

// Each seeker is listed in every cell that it reaches, so an end looks in one cell.
typedef struct {
    uint32_t seeker, next;
} Listing;

typedef struct {
    const Base *base;
    Seekers *seekers;
    IdMap first_by_cell, by_position;
    LIST(Listing) listings;
} Directory;

static const Origin *origin_of(const Directory *directory, uint32_t seeker) {
    const Base *base = directory->base;
    return &base->origins[base->pieces.items[directory->seekers->items[seeker].piece].origin];
}

static int reach_of(const Origin *origin) {
    return origin->known->layout->reach_steps ? origin->known->layout->reach_steps : USUAL_REACH_STEPS;
}

static int squared_distance(Coord a, Coord b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z);
}

static void list_seeker(Directory *directory, uint32_t seeker) {
    const Origin *origin = origin_of(directory, seeker);
    // Only one for each position, which bounds the work for an end.
    if (id_map_get(&directory->by_position, coord_key(origin->steps)) != NO_ID) return;
    id_map_put(&directory->by_position, coord_key(origin->steps), seeker);
    const int reach = reach_of(origin);
    const Coord low = cell_of_steps(coord_add(origin->steps, (Coord){-reach, -reach, -reach}));
    const Coord high = cell_of_steps(coord_add(origin->steps, (Coord){reach, reach, reach}));
    for (int x = low.x; x <= high.x; x++) {
        for (int y = low.y; y <= high.y; y++) {
            for (int z = low.z; z <= high.z; z++) {
                const uint64_t key = coord_key((Coord){x, y, z});
                list_push(&directory->listings, (Listing){seeker, id_map_get(&directory->first_by_cell, key)});
                id_map_put(&directory->first_by_cell, key, directory->listings.count - 1);
            }
        }
    }
}

// Keeps the networks sorted by their best rank.
static void offer(Seeker *seeker, uint32_t network, int rank) {
    unsigned at = 0;
    while (at < seeker->count && seeker->networks[at] != network) at++;
    if (at == MOST_NEARBY || (at < seeker->count && seeker->ranks[at] <= rank)) return;
    if (at == seeker->count) seeker->count++;
    for (; at > 0 && seeker->ranks[at - 1] > rank; at--) {
        seeker->networks[at] = seeker->networks[at - 1];
        seeker->ranks[at] = seeker->ranks[at - 1];
    }
    seeker->networks[at] = network;
    seeker->ranks[at] = rank;
}

static void offer_to_nearest(const Directory *directory, const LooseEnd *end) {
    uint32_t nearest = NO_ID;
    int least = UNSURE_RANK;
    uint32_t listing = id_map_get(&directory->first_by_cell, coord_key(cell_of_steps(end->at)));
    for (; listing < directory->listings.count; listing = directory->listings.items[listing].next) {
        const uint32_t seeker = directory->listings.items[listing].seeker;
        const Origin *origin = origin_of(directory, seeker);
        const int from_piece = squared_distance(origin->steps, end->at);
        const int from_end = squared_distance(origin->steps, end->toward);
        if (from_piece > reach_of(origin) * reach_of(origin) || from_end >= from_piece || from_end >= least) continue;
        nearest = seeker;
        least = from_end;
    }
    if (nearest != NO_ID)
        offer(&directory->seekers->items[nearest], end->network, least + (end->is_sure ? 0 : UNSURE_RANK));
}

void find_nearby_networks(const Runs *runs, Seekers *seekers) {
    if (!seekers->count) return;
    Directory directory = {.base = runs->base, .seekers = seekers};
    for (uint32_t i = 0; i < seekers->count; i++) list_seeker(&directory, i);
    LooseEnds ends = runs_loose_ends(runs);
    for (uint32_t i = 0; i < ends.count; i++) offer_to_nearest(&directory, &ends.items[i]);
    // An end that a piece may not even have counts only where there is no other.
    for (uint32_t i = 0; i < seekers->count; i++) {
        Seeker *seeker = &seekers->items[i];
        while (seeker->ranks[0] < UNSURE_RANK && seeker->count && seeker->ranks[seeker->count - 1] >= UNSURE_RANK)
            seeker->count--;
    }
    list_free(&ends);
    list_free(&directory.listings);
    id_map_free(&directory.first_by_cell);
    id_map_free(&directory.by_position);
}
