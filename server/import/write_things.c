// The `things` of the world file. What a type takes comes from the thing table.
#include "server/import/write_things.h"

#include "server/import/chip_keys.h"
#include "server/import/gas_values.h"
#include "server/import/items.h"
#include "server/import/saved_keys.h"

#include <math.h>
#include <string.h>

#define LEAST_HEALTH 1.0

typedef enum { GROUP_DEVICES, GROUP_PIPES, GROUP_PANELS, GROUP_FRAMES, THING_GROUP_COUNT } ThingGroup;

static const char *const group_titles[THING_GROUP_COUNT] = {"Devices, in the order in which they act", "Pipes",
                                                            "Walls and windows", "Frames"};

static ThingGroup group_of(const Piece *piece) {
    const ThingType *type = type_of(piece);
    if (type->registers) return piece->kind == THING_PIPE ? GROUP_PIPES : GROUP_DEVICES;
    return type->stands == STANDS_ON_FACE ? GROUP_PANELS : GROUP_FRAMES;
}

// Whether its prefab alone gives its type, with that prefab's draw, volume and insulation.
static bool goes_by_prefab(const Base *base, const Piece *piece) {
    return type_of(piece)->registers && piece->kind == known_of(base, piece)->own_kind;
}

static void put_kind(const Base *base, const Piece *piece, Collection *thing) {
    const ThingType *type = type_of(piece);
    const char *prefab = type->registers ? prefab_name_of(base, saved_of(base, piece)) : NULL;
    if (prefab && type->prefab && !strcmp(prefab, type->prefab)) prefab = NULL;
    if (!prefab || !goes_by_prefab(base, piece)) collection_put_text(thing, "type", type->name);
    collection_put_text(thing, "prefab", prefab);
}

static const char *face_toward(Coord way) {
    for (Face face = 0; face < (Face)FACE_COUNT; face++)
        if (coord_equal(coord_step((Coord){0}, face), way)) return face_names[face];
    return NULL;
}

static void put_fine_position(const Base *base, const Piece *piece, Collection *thing) {
    Coord steps = base->origins[piece->origin].steps, at = piece->at;
    Collection offset = list_in(thing->arena);
    bool is_centred = true;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const int from_centre =
            *coord_axis(&steps, axis) - *coord_axis(&at, axis) * STEPS_PER_CELL - STEPS_PER_CELL / 2;
        is_centred &= from_centre == 0;
        collection_add(&offset, value_of_number(from_centre / 2.0));
    }
    if (!is_centred) collection_put(thing, "offset", offset.value);
    if (type_is_piece(type_of(piece))) return;
    const SavedThing *saved = saved_of(base, piece);
    const char *forward = face_toward(forward_of(saved)), *up = face_toward(turned(saved->rotation, (Coord){0, 1, 0}));
    if (!forward || !up || forward[1] == up[1]) return;
    collection_put_text(thing, "forward", forward);
    collection_put_text(thing, "up", up);
}

static void put_structure(const Base *base, const Piece *piece, Collection *thing) {
    const ThingType *type = type_of(piece);
    if (type->stands == STANDS_ON_FACE) collection_put_text(thing, "face", face_names[piece->face]);
    if (!piece->is_airtight)
        collection_put_number(thing, "build_state", fmin(saved_of(base, piece)->build_state, type->finished_state - 1));
    if (piece->always_blocks_air) collection_put(thing, "always_block_air", value_of_boolean(true));
    if (piece->next_leaf != NO_ID && type_find_member(type, "next_leaf"))
        collection_put_text(thing, "next_leaf", base->pieces.items[piece->next_leaf].name);
    if (type->max_pressure_kpa == 0) return;
    if (piece->origin == NO_ID || piece->is_unbreakable)
        collection_put_text(thing, "max_pressure", "none");
    else if (base->origins[piece->origin].recipe->max_pressure_kpa > 0)
        collection_put_number(thing, "max_pressure", base->origins[piece->origin].recipe->max_pressure_kpa);
}

static void put_condition(const Base *base, const Piece *piece, Collection *thing) {
    const SavedThing *saved = saved_of(base, piece);
    const ThingType *type = type_of(piece);
    if (!type_is_piece(type)) return;
    const double usual_l =
        goes_by_prefab(base, piece) ? known_of(base, piece)->piece_volume_l : type->ports[PORT_OWN].volume_l;
    if (type->ports[PORT_OWN].is_resizable && piece->volume_l != usual_l)
        collection_put_number(thing, "volume", piece->volume_l);
    if (saved->is_burst)
        collection_put(thing, "burst", value_of_boolean(true));
    else if (saved->damage > 0)
        collection_put_number(thing, "health", fmax(FULL_HEALTH - saved->damage, LEAST_HEALTH));
}

static void put_plumbing(const Base *base, const Piece *piece, Collection *thing) {
    const ThingType *type = type_of(piece);
    for (int port = 0; port < PIPE_PORT_COUNT && is_simulated(piece); port++)
        if (piece->networks[port] != NO_ID)
            collection_put_text(thing, type->ports[port].name, base->networks.items[piece->networks[port]].name);
    const uint32_t atmosphere = type_has_port(type, PORT_VESSEL) ? base->origins[piece->origin].atmosphere : NO_ID;
    if (atmosphere == NO_ID) return;
    if (type->ports[PORT_VESSEL].is_resizable && !type->vessel_is_item)
        collection_put_number(thing, "volume", kept_volume_l(&base->save.atmospheres.items[atmosphere]));
    put_saved_gas(base, atmosphere, thing);
}

static const char *cable_name(const Base *base, uint32_t cable) {
    return cable == NO_ID ? "none" : cable == ON_MAINS ? "mains" : base->cables.items[cable].name;
}

static void put_wiring(const Base *base, const Piece *piece, Collection *thing) {
    // A gate's leaves share the cables of the first.
    const Piece *wired = &base->pieces.items[base->origins[piece->origin].piece];
    const bool has_power = known_of(base, piece)->has_power || type_draws_power(type_of(piece));
    const uint32_t power = piece->is_extra && wired->power != NO_ID ? ON_MAINS : wired->power;
    if (wired->data[1] == NO_ID && (!has_power || power == wired->data[0])) {
        if (wired->data[0] != ON_MAINS) collection_put_text(thing, "cable", cable_name(base, wired->data[0]));
    } else {
        Collection data = list_in(thing->arena);
        for (int port = 0; port < MOST_DATA_PORTS && (!port || wired->data[port] != NO_ID); port++)
            collection_add(&data, value_of_text(cable_name(base, wired->data[port])));
        collection_put_text(thing, "power", cable_name(base, power));
        collection_put(thing, "data", data.value.count > 1 ? data.value : data.items[0]);
    }
    if (type_of(piece)->bridge) collection_put_text(thing, "power_output", cable_name(base, piece->power_out));
    if (type_draws_power(type_of(piece)) && saved_has(saved_of(base, piece), SAVED_Powered))
        collection_put(thing, "powered", value_of_boolean(saved_flag(saved_of(base, piece), SAVED_Powered)));
}

static Value value_of_piece(const Base *base, const Piece *piece, Arena *arena) {
    const ThingType *type = type_of(piece);
    Collection thing = map_in(arena);
    collection_put_text(&thing, "name", piece->name);
    put_kind(base, piece, &thing);
    collection_put(&thing, "at", value_of_coord(piece->at, arena));
    if (type->stands != STANDS_ANYWHERE) put_structure(base, piece, &thing);
    if (piece->name && reference_id_of(base, piece))
        collection_put_number(&thing, "id", (double)reference_id_of(base, piece));
    collection_put_text(&thing, "label", piece->label);
    if (!type->registers) return thing.value;
    put_logic(base, piece, &thing);
    put_plumbing(base, piece, &thing);
    put_condition(base, piece, &thing);
    if (type_is_device(type)) put_wiring(base, piece, &thing);
    if (type->stands == STANDS_ANYWHERE && is_simulated(piece)) put_fine_position(base, piece, &thing);
    put_slots(base, piece, &thing);
    put_own_keys(base, piece, &thing);
    if (type_holds_chip(type)) put_chip(base, piece, &thing);
    return thing.value;
}

typedef struct {
    ThingGroup group;
    uint64_t rank;
    uint32_t piece;
} Entry;

// Structures go level by level, and pipes oldest first.
static Entry entry_for(const Base *base, uint32_t index) {
    const Piece *piece = &base->pieces.items[index];
    Entry entry = {group_of(piece), coord_key(piece->at), index};
    if (entry.group == GROUP_PIPES) entry.rank = (uint64_t)saved_of(base, piece)->id;
    if (entry.group == GROUP_DEVICES) entry.rank = piece->turn;
    return entry;
}

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (a->group != b->group) return a->group < b->group ? -1 : 1;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    return (a->piece > b->piece) - (a->piece < b->piece);
}

static void write_refused_script(const Piece *piece, YamlWriter *yaml) {
    Text comment = {0};
    text_printf(&comment, "The script of %s does not load:\n%s", piece->name, piece->chip->source);
    yaml_write_comment(yaml, comment.items);
    list_free(&comment);
}

void write_things(const Base *base, YamlWriter *yaml) {
    Entry *entries = allocate_zeroed(base->pieces.count + 1, sizeof *entries);
    for (uint32_t i = 0; i < base->pieces.count; i++) entries[i] = entry_for(base, i);
    qsort(entries, base->pieces.count, sizeof *entries, compare_entries);
    Arena arena = {0};
    yaml_write_section(yaml, "things");
    for (uint32_t i = 0; i < base->pieces.count; i++) {
        const Piece *piece = &base->pieces.items[entries[i].piece];
        if (!i || entries[i].group != entries[i - 1].group) yaml_write_comment(yaml, group_titles[entries[i].group]);
        const Value thing = value_of_piece(base, piece, &arena);
        yaml_write_item(yaml, &thing);
        if (piece->source_is_refused) write_refused_script(piece, yaml);
        arena_clear(&arena);
    }
    arena_free(&arena);
    free(entries);
}
