#include "server/import/base.h"

#include "common/base/bounds.h"

#include <fnmatch.h>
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
    Piece piece = {.kind = kind, .origin = origin, .at = at, .next_leaf = NO_ID, .power = NO_ID, .power_out = NO_ID};
    for (int port = 0; port < MOST_DATA_PORTS; port++) piece.data[port] = NO_ID;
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

Piece *piece_with_id(const Base *base, double id) {
    const uint32_t origin = is_reference_id(id) ? id_map_get(&base->origins_by_id, (uint64_t)id) : NO_ID;
    if (origin == NO_ID || base->origins[origin].piece == NO_ID) return NULL;
    return &base->pieces.items[base->origins[origin].piece];
}

Guess *guess_at(Base *base, GuessKind kind, Coord at) {
    list_push(&base->guesses, (Guess){kind, at, NO_ID, NO_ID, NO_ID, NO_ID, 1});
    return &base->guesses.items[base->guesses.count - 1];
}

Guess *guess_about(Base *base, GuessKind kind, const Piece *piece) {
    Guess *guess = guess_at(base, kind, piece->at);
    guess->piece = (uint32_t)(piece - base->pieces.items);
    return guess;
}

const SavedThing *child_like(const Base *base, const Piece *piece, const char *prefabs) {
    FOR_EACH_CHILD(child, base, piece->origin) {
        const SavedThing *thing = &base->save.things.items[child];
        if (!fnmatch(prefabs, prefab_name_of(base, thing), FNM_EXTMATCH)) return thing;
    }
    return NULL;
}

const SavedThing *saved_of(const Base *base, const Piece *piece) {
    return piece->origin == NO_ID ? NULL : &base->save.things.items[piece->origin];
}

const char *prefab_name_of(const Base *base, const SavedThing *thing) {
    return base->save.prefabs.items[thing->prefab].name;
}

const PrefabInfo *prefab_info_of(const Base *base, const Piece *piece) {
    return type_prefab_info(type_of(piece), prefab_name_of(base, saved_of(base, piece)));
}

int64_t reference_id_of(const Base *base, const Piece *piece) {
    if (piece->origin == NO_ID || piece->is_extra) return 0;
    const int64_t id = saved_of(base, piece)->id;
    return id <= MAX_REFERENCE_ID && id_map_get(&base->origins_by_id, (uint64_t)id) == piece->origin ? id : 0;
}

bool was_at_work(const SavedThing *thing) {
    return saved_number(thing, SAVED_OnOff, 1) != 0 && saved_number(thing, SAVED_Powered, 1) != 0;
}

bool is_filled(const Base *base, Coord at) {
    const Site site = site_or_blank(base, at);
    return site.is_rock ||
           (site.mounts[MOUNT_CENTRE] != NO_ID && base->pieces.items[site.mounts[MOUNT_CENTRE]].is_airtight);
}

bool stops_air(const Base *base, const Piece *piece) {
    if (!piece || !piece->is_airtight) return false;
    return piece->always_blocks_air || !type_is_device(type_of(piece)) ||
           !saved_flag(saved_of(base, piece), SAVED_Open);
}

static Origin origin_of(const Base *base, const SavedThing *thing) {
    const KnownPrefab *known = &base->known[thing->prefab];
    const Recipe *recipe = known->recipe;
    Origin origin = {.known = known,
                     .recipe = recipe,
                     .piece = NO_ID,
                     .atmosphere = NO_ID,
                     .first_child = NO_ID,
                     .next_sibling = NO_ID};
    origin.has_place = !thing->mothership && steps_of(thing->position, 1, &origin.steps);
    origin.is_built = origin.has_place && (thing->has_build_state ||
                                           !strncmp(prefab_name_of(base, thing), "Structure", strlen("Structure")));
    if (thing->is_door && recipe->family == FAMILY_UNKNOWN) origin.recipe = &unknown_door;
    return origin;
}

// For a prefab that the game does not have. Every device on a pipe saves an OutputSetting, whether or not it uses one.
static void learn_from_copy(KnownPrefab *known, const SavedThing *thing) {
    if (known->kind != THING_GENERIC) return;
    known->has_power |= saved_has(thing, SAVED_Powered);
    known->has_pipes |= saved_has(thing, SAVED_OutputSetting) && known->power_role != POWER_BRIDGES;
}

static void classify_things(Base *base) {
    const Save *save = &base->save;
    base->known = allocate_zeroed(save->prefabs.count + 1, sizeof *base->known);
    for (uint32_t i = 0; i < save->prefabs.count; i++) base->known[i] = know_prefab(save->prefabs.items[i].name);
    base->origins = allocate_zeroed(save->things.count + 1, sizeof *base->origins);
    for (uint32_t i = 0; i < save->things.count; i++) {
        const SavedThing *thing = &save->things.items[i];
        base->origins[i] = origin_of(base, thing);
        if (!base->origins[i].known->info) learn_from_copy(&base->known[thing->prefab], thing);
        if (thing->id && id_map_get(&base->origins_by_id, (uint64_t)thing->id) == NO_ID)
            id_map_put(&base->origins_by_id, (uint64_t)thing->id, i);
    }
}

static void fill_slots(Base *base) {
    for (uint32_t i = base->save.things.count; i-- > 0;) {
        const uint32_t parent = id_map_get(&base->origins_by_id, (uint64_t)base->save.things.items[i].parent);
        if (parent == NO_ID || base->origins[i].is_built) continue;
        base->origins[i].next_sibling = base->origins[parent].first_child;
        base->origins[parent].first_child = i;
    }
}

void base_build(Save *save, Base *base) {
    *base = (Base){.save = *save};
    *save = (Save){0};
    classify_things(base);
    fill_slots(base);
    gather_rooms_and_cells(base);
    choose_planet(base);
    set_clock(base);
    place_structures(base);
    gather_networks(base);
    gather_cables(base);
    place_devices(base);
    seal_terrain(base);
    note_strong_panels(base);
    attach_scripts(base);
    trace_pipes(base);
    trace_cables(base);
    reconcile_wiring(base);
    order_devices(base);
    stop_dead_ends(base);
    keep_gases(base);
    choose_names(base);
}

void base_free(Base *base) {
    save_free(&base->save);
    free(base->known);
    free(base->origins);
    free(base->keeps_gas);
    id_map_free(&base->origins_by_id);
    id_map_free(&base->sites_by_key);
    id_map_free(&base->networks_by_id);
    id_map_free(&base->cables_by_id);
    list_free(&base->cables);
    list_free(&base->sites);
    list_free(&base->pieces);
    list_free(&base->networks);
    list_free(&base->rooms);
    list_free(&base->guesses);
    arena_free(&base->arena);
}
