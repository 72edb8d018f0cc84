// The save's pipe and cable networks, from the pieces and atmospheres that name them.
#include "server/import/base.h"

#include <math.h>

static Network *network_with_id(Base *base, int64_t id, Coord steps) {
    if (id_map_get(&base->networks_by_id, (uint64_t)id) == NO_ID) {
        id_map_put(&base->networks_by_id, (uint64_t)id, base->networks.count);
        list_push(&base->networks, (Network){.id = id, .atmosphere = NO_ID, .steps = steps});
    }
    return &base->networks.items[id_map_get(&base->networks_by_id, (uint64_t)id)];
}

void gather_networks(Base *base) {
    const Save *save = &base->save;
    for (uint32_t i = 0; i < save->things.count; i++) {
        Origin *origin = &base->origins[i];
        if (!save->things.items[i].network || !origin->is_built || origin->fate != FATE_LEFT_OUT) continue;
        Network *network = network_with_id(base, save->things.items[i].network, origin->steps);
        network->volume_l += origin->known->piece_volume_l;
        network->is_for_liquid |= origin->known->is_for_liquid;
        origin->fate = FATE_MERGED;
    }
    for (uint32_t i = 0; i < save->atmospheres.count; i++) {
        const SavedAtmosphere *atmosphere = &save->atmospheres.items[i];
        if (!atmosphere->network) continue;
        Coord steps = {0};
        steps_of(atmosphere->position, 1, &steps);
        Network *network = network_with_id(base, atmosphere->network, steps);
        if (network->atmosphere != NO_ID) continue;
        network->atmosphere = i;
        if (atmosphere->volume_l > 0 || network->volume_l == 0) network->volume_l = kept_volume_l(atmosphere);
    }
}

static void add_cable(Base *base, int64_t id, Coord steps) {
    if (id_map_get(&base->cables_by_id, (uint64_t)id) != NO_ID) return;
    id_map_put(&base->cables_by_id, (uint64_t)id, base->cables.count);
    list_push(&base->cables, (Cable){.id = id, .steps = steps, .rating_w = INFINITY, .fuse_w = INFINITY});
}

// Networks settle in the order of the save's list.
void gather_cables(Base *base) {
    const Save *save = &base->save;
    IdMap pieces_by_cable = {0};
    for (uint32_t i = 0; i < save->things.count; i++)
        if (save->things.items[i].cable && base->origins[i].is_built)
            id_map_put(&pieces_by_cable, (uint64_t)save->things.items[i].cable, i);
    for (uint32_t i = 0; i < save->cable_ids.count; i++) {
        const uint32_t piece = id_map_get(&pieces_by_cable, (uint64_t)save->cable_ids.items[i]);
        if (piece != NO_ID) add_cable(base, save->cable_ids.items[i], base->origins[piece].steps);
    }
    id_map_free(&pieces_by_cable);
    for (uint32_t i = 0; i < save->things.count; i++) {
        const int64_t id = save->things.items[i].cable;
        Origin *origin = &base->origins[i];
        if (!id || !origin->is_built || origin->fate != FATE_LEFT_OUT) continue;
        add_cable(base, id, origin->steps);
        Cable *cable = &base->cables.items[id_map_get(&base->cables_by_id, (uint64_t)id)];
        if (origin->known->rating_w > 0) cable->rating_w = fmin(cable->rating_w, origin->known->rating_w);
        origin->fate = FATE_MERGED;
    }
}
