#include "server/import/base.h"

#include "common/base/bounds.h"

#include <string.h>

static Site blank_site(Coord at) {
    return (Site){.at = at, .room = NO_ID, .atmosphere = NO_ID, .mounts = {NO_ID, NO_ID, NO_ID, NO_ID}};
}

Site *site_find(const Base *base, Coord at) {
    const uint32_t index = id_map_get(&base->sites_by_key, coord_key(at));
    return index == NO_ID ? NULL : &base->sites.items[index];
}

Site *site_make(Base *base, Coord at) {
    Site *site = site_find(base, at);
    if (site) return site;
    id_map_put(&base->sites_by_key, coord_key(at), base->sites.count);
    list_push(&base->sites, blank_site(at));
    return &base->sites.items[base->sites.count - 1];
}

Site site_or_blank(const Base *base, Coord at) {
    const Site *site = site_find(base, at);
    return site ? *site : blank_site(at);
}

Piece *piece_add(Base *base, ThingKind kind, uint32_t origin, Coord at) {
    Piece piece = {.kind = kind, .origin = origin, .at = at};
    for (int port = 0; port < PIPE_PORT_COUNT; port++) piece.networks[port] = NO_ID;
    for (int pin = 0; pin < PIN_COUNT; pin++) piece.pins[pin] = NO_ID;
    if (origin != NO_ID) {
        Origin *from = &base->origins[origin];
        piece.is_extra = from->piece != NO_ID;
        piece.label = base->save.things.items[origin].label;
        if (!piece.is_extra) from->piece = base->pieces.count;
        from->fate = FATE_IMPORTED;
    }
    list_push(&base->pieces, piece);
    return &base->pieces.items[base->pieces.count - 1];
}

Piece *piece_in_mount(const Base *base, Coord at, Mount mount) {
    const Site *site = site_find(base, at);
    return site && site->mounts[mount] != NO_ID ? &base->pieces.items[site->mounts[mount]] : NULL;
}

Network *network_add(Base *base, int64_t id, Coord at) {
    list_push(&base->networks, (Network){.id = id, .atmosphere = NO_ID, .at = at});
    return &base->networks.items[base->networks.count - 1];
}

void guess_about(Base *base, GuessKind kind, const Piece *piece) {
    list_push(&base->guesses, (Guess){kind, piece->at, (uint32_t)(piece - base->pieces.items), NO_ID, 1});
}

const SavedThing *saved_of(const Base *base, const Piece *piece) {
    return piece->origin == NO_ID ? NULL : &base->save.things.items[piece->origin];
}

const char *prefab_name_of(const Base *base, const SavedThing *thing) {
    return base->save.prefabs.items[thing->prefab].name;
}

int64_t reference_id_of(const Base *base, const Piece *piece) {
    if (piece->origin == NO_ID || piece->is_extra) return 0;
    const int64_t id = saved_of(base, piece)->id;
    return id <= MAX_REFERENCE_ID && id_map_get(&base->origins_by_id, (uint64_t)id) == piece->origin ? id : 0;
}

bool is_filled(const Base *base, Coord at) {
    const Site site = site_or_blank(base, at);
    return site.is_rock ||
           (site.mounts[MOUNT_CENTRE] != NO_ID && base->pieces.items[site.mounts[MOUNT_CENTRE]].is_airtight);
}

bool stops_air(const Base *base, const Piece *piece) {
    if (!piece || !piece->is_airtight) return false;
    return piece->always_blocks_air || !type_is_device(type_of(piece)) ||
           !saved_flag(saved_of(base, piece), FIELD_Open);
}

static Origin origin_of(const Base *base, const SavedThing *thing, const Prefab *prefab) {
    Origin origin = {.prefab = prefab, .piece = NO_ID, .atmosphere = NO_ID};
    origin.has_place = !thing->mothership && steps_of(thing->position, 1, &origin.steps);
    origin.is_built = origin.has_place && (thing->has_build_state ||
                                           !strncmp(prefab_name_of(base, thing), "Structure", strlen("Structure")));
    if (thing->network && thing->is_burst && prefab->plumbing->kind != PLUMBING_PIECE) origin.prefab = &burst_pipe;
    if (thing->is_door && prefab->family == FAMILY_UNKNOWN) origin.prefab = &unknown_door;
    return origin;
}

static void classify_things(Base *base) {
    const Save *save = &base->save;
    const Prefab **rows = allocate_zeroed(save->prefabs.count + 1, sizeof(const Prefab *));
    for (uint32_t i = 0; i < save->prefabs.count; i++) rows[i] = prefab_find(save->prefabs.items[i].name);
    base->origins = allocate_zeroed(save->things.count + 1, sizeof *base->origins);
    for (uint32_t i = 0; i < save->things.count; i++) {
        const SavedThing *thing = &save->things.items[i];
        base->origins[i] = origin_of(base, thing, rows[thing->prefab]);
        if (thing->id && id_map_get(&base->origins_by_id, (uint64_t)thing->id) == NO_ID)
            id_map_put(&base->origins_by_id, (uint64_t)thing->id, i);
    }
    free(rows);
}

void base_build(Save *save, Base *base) {
    *base = (Base){.save = *save};
    *save = (Save){0};
    classify_things(base);
    gather_rooms_and_cells(base);
    choose_planet(base);
    place_structures(base);
    gather_networks(base);
    place_devices(base);
    connect_devices(base);
    seal_terrain(base);
    attach_scripts(base);
    keep_gases(base);
    choose_names(base);
}

void base_free(Base *base) {
    save_free(&base->save);
    free(base->origins);
    free(base->keeps_gas);
    id_map_free(&base->origins_by_id);
    id_map_free(&base->sites_by_key);
    id_map_free(&base->networks_by_id);
    list_free(&base->sites);
    list_free(&base->pieces);
    list_free(&base->networks);
    list_free(&base->rooms);
    list_free(&base->guesses);
    arena_free(&base->arena);
}
