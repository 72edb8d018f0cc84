#include "common/things/spawn.h"

#include "common/devices/ic_housing.h"
#include "common/things/idling.h"
#include "common/things/logic.h"
#include "common/things/power.h"
#include "common/things/structure.h"
#include "common/things/target.h"
#include "common/world/names.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>

static bool find_optional(const World *world, NamedKind kind, const char *name, const char *key, uint32_t *index,
                          Error *error) {
    *index = name ? name_find(world, kind, name, key, error) : NO_ID;
    return !name || *index != NO_ID;
}

static bool find_networks(const World *world, const ThingSpec *spec, Thing *draft, Error *error) {
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (!find_optional(world, NAMED_PIPE, spec->pipes[port], port_keys[port], &draft->pipes[port], error))
            return false;
    if (!find_optional(world, NAMED_ROCKET, spec->rocket, "rocket", &draft->rocket, error)) return false;
    if (spec->cable && !strcmp(spec->cable, "none")) return true;
    if (!find_optional(world, NAMED_CABLE, spec->cable, "cable", &draft->cable, error)) return false;
    if (!spec->cable) draft->cable = 0;
    if (!thing_types[spec->kind]->is_device) draft->cable = NO_ID;
    return true;
}

static bool check_mount(const World *world, const Thing *draft, Error *error) {
    const ThingType *type = thing_type(draft);
    const Coord at = thing_coord(world, draft);
    if (type->stands == STANDS_ANYWHERE) return true;
    const Place place = grid_find(&world->grid, at);
    const MountId centre = place == NO_ID ? NO_ID : mount_id(place, MOUNT_CENTRE);
    const bool on_face = type->stands == STANDS_ON_FACE;
    const uint8_t there =
        structure_at(&world->grid, on_face ? mount_of_face(&world->grid, at, (Face)draft->face) : centre);
    if (!there || there & STRUCTURE_ROOM_WALL) return true;
    return failure_at_key(error, ERROR_BAD_REQUEST, "at", "the %s%s of [%d, %d, %d] already holds a %s",
                          on_face ? face_names[draft->face] : "centre", on_face ? " face" : "", at.x, at.y, at.z,
                          thing_types[structure_kind(there)]->name);
}

// Makes sure that a thing fits within the limits, whatever it displaces.
static bool check_room(const World *world, Error *error) {
    if (world->things.count >= MAX_THINGS)
        return failure(error, ERROR_LIMIT, "a world holds at most %d things", MAX_THINGS);
    return grid_check_limit(&world->grid, 1, "at", error);
}

static bool is_piece_volume(double volume_l) {
    return volume_l >= 1 && volume_l <= MAX_PIECE_VOLUME_L && volume_l == (int)volume_l;
}

bool thing_spec_check(const ThingSpec *spec, Error *error) {
    const ThingType *type = thing_types[spec->kind];
    if (!coord_check(spec->at, "at", error)) return false;
    if (spec->build_state > type->finished_state || (spec->build_state < 0 && !type_is_structure(type)))
        return failure_at_key(error, ERROR_BAD_REQUEST, "build_state",
                              "a %s is finished at build state %d, and has none %s", type->name, type->finished_state,
                              spec->build_state < 0 ? "before" : "after");
    if (type->own_volume_l > 0 && !(spec->volume_l > 0))
        return failure_at_key(error, ERROR_BAD_REQUEST, "volume", "a %s needs a volume over 0", type->name);
    if (type->piece_volume_l && !is_piece_volume(spec->volume_l))
        return failure_at_key(error, ERROR_BAD_REQUEST, "volume",
                              "a %s's volume is a whole number of litres from 1 to %d", type->name, MAX_PIECE_VOLUME_L);
    if (!gas_spec_check(&spec->gas, spec->volume_l, error)) return false;
    for (uint32_t i = 0; i < spec->logic_count; i++)
        if (!type_check_write(type, spec->logic[i].field, error)) return false;
    return true;
}

static bool check_spec(World *world, const ThingSpec *spec, Error *error) {
    const ThingType *type = thing_types[spec->kind];
    if (!check_room(world, error) || !thing_spec_check(spec, error)) return false;
    if (spec->name && !name_check_free(world, spec->name, error)) return false;
    if (thing_by_reference_id(&world->things, spec->reference_id))
        return failure_at_key(error, ERROR_BAD_REQUEST, "id", "the id %" PRId64 " is already in use",
                              spec->reference_id);
    return !type->check || type->check(world, spec, error);
}

typedef struct {
    Thing *vent;
    ThingRef pins[PIN_COUNT];
    bool pins_itself[PIN_COUNT]; // a housing that is being spawned cannot be found by its name yet
} Partners;

static bool find_pins(const World *world, const ThingSpec *spec, Partners *partners, Error *error) {
    for (unsigned pin = 0; pin < PIN_COUNT; pin++) {
        const char *name = spec->pins[pin];
        partners->pins_itself[pin] = name && spec->name && !strcmp(name, spec->name);
        if (!name || partners->pins_itself[pin]) continue;
        Target target;
        if (name_is_valid(name) && name_find(world, NAMED_THING, name, "pins", error) == NO_ID) return false;
        if (!target_find(world, name, &target, error))
            return failure_at_key(error, ERROR_NOT_FOUND, "pins", "d%u: nothing is at \"%.80s\"", pin, name);
        const Thing *device = target.kind == TARGET_THING ? thing_at(&world->things, target.index) : NULL;
        if (!device || !thing_type(device)->is_device)
            return failure_at_key(error, ERROR_BAD_REQUEST, "pins", "d%u: \"%s\" is a %s, which a chip cannot reach",
                                  pin, name, target_kind_word(world, target));
        partners->pins[pin] = thing_ref(device);
    }
    return true;
}

static bool find_partners(const World *world, const ThingSpec *spec, Partners *partners, Error *error) {
    if (!find_pins(world, spec, partners, error)) return false;
    uint32_t index = NO_ID;
    if (!find_optional(world, NAMED_THING, spec->vent, "vent", &index, error)) return false;
    if (index == NO_ID) return true;
    partners->vent = thing_at(&world->things, index);
    if (partners->vent->kind != THING_PASSIVE_VENT)
        return failure_at_key(error, ERROR_BAD_REQUEST, "vent", "\"%s\" is not a passive_vent", spec->vent);
    if (!thing_of(&world->things, partners->vent->partner)) return true;
    return failure_at_key(error, ERROR_BAD_REQUEST, "vent", "\"%s\" already has an arm dock", spec->vent);
}

static void join_partners(World *world, Thing *thing, const Partners *partners) {
    for (unsigned pin = 0; thing->kind == THING_IC_HOUSING && pin < PIN_COUNT; pin++)
        housing_set_pin(thing, pin, partners->pins_itself[pin] ? thing_ref(thing) : partners->pins[pin]);
    if (!partners->vent) return;
    thing->partner = thing_ref(partners->vent);
    partners->vent->partner = thing_ref(thing);
    thing_changed(world, partners->vent);
}

bool world_connect(World *world, ThingRef thing, const ThingSpec *spec, Error *error) {
    Partners partners = {0};
    if (!find_partners(world, spec, &partners, error)) return false;
    if (thing.serial) join_partners(world, thing_of(&world->things, thing), &partners);
    return true;
}

int32_t game_hash(const char *text) { return (int32_t)crc32_z(0, (const Bytef *)text, strlen(text)); }

static Thing draft_of(const ThingSpec *spec) {
    const ThingType *type = thing_types[spec->kind];
    Thing draft = thing_blank(NO_ID);
    draft.kind = (uint8_t)spec->kind;
    draft.at = spec->at;
    draft.face = type->stands == STANDS_ON_FACE ? (uint8_t)spec->face : 0;
    draft.build_state = (int8_t)(spec->build_state < 0 ? -1 : spec->build_state);
    draft.reference_id = spec->reference_id;
    draft.health = FULL_HEALTH;
    draft.draw_w = type->draw_w;
    draft.on = type->starts_on;
    draft.height_m = spec->height_m;
    if (type->piece_volume_l && spec->volume_l != type->piece_volume_l && is_piece_volume(spec->volume_l))
        draft.stated_volume_l = (uint32_t)spec->volume_l;
    draft.filters = spec->filters;
    draft.fluctuates = spec->fluctuates;
    draft.always_block_air = spec->always_block_air;
    return draft;
}

static bool is_plain(const ThingSpec *spec) {
    const ThingType *type = thing_types[spec->kind];
    return type_is_structure(type) && !type->registers && !spec->name && !spec->label && !spec->prefab &&
           !spec->reference_id && !spec->always_block_air;
}

static uint32_t piece_volume_l(const Thing *piece) {
    return piece->stated_volume_l ? piece->stated_volume_l : thing_type(piece)->piece_volume_l;
}

static void change_network_volume(World *world, const Thing *piece, bool adding) {
    if (!piece_volume_l(piece) || piece->pipes[PORT_OWN] == NO_ID) return;
    PipeNetwork *network = &world->pipes.items[piece->pipes[PORT_OWN]];
    network->piece_volume_l += adding ? piece_volume_l(piece) : -piece_volume_l(piece);
    atmosphere_set_volume(&world->atmospheres, network->atmosphere,
                          network->declared_volume_l + network->piece_volume_l);
    mark_changed(&world->changes, CHANGED_PIPE, piece->pipes[PORT_OWN]);
    wake_watchers(&world->things, &network->watchers);
}

// Turns a draft into a thing of the world.
static Thing *admit(World *world, const Thing *draft, const ThingSpec *spec) {
    const ThingType *type = thing_type(draft);
    Thing *thing = thing_allocate(&world->things);
    const uint32_t index = thing->index;
    *thing = *draft;
    thing->index = index;
    thing->serial = ++world->things.last_serial;
    thing->name = copy_string(spec->name);
    thing->label = copy_string(spec->label);
    thing->prefab = copy_string(spec->prefab);
    const char *prefab = spec->prefab ? spec->prefab : type->prefab, *label = spec->label ? spec->label : spec->name;
    thing->prefab_hash = prefab ? game_hash(prefab) : 0;
    thing->name_hash = label ? game_hash(label) : 0;
    if (type->registers && !thing->reference_id && !world->loading)
        thing->reference_id = things_next_reference_id(&world->things);
    if (type->own_volume_l > 0) thing->atmosphere = world_create_atmosphere(world, spec->volume_l, false);
    thing_enlist(world, thing);
    if (thing->atmosphere != NO_ID) {
        const Gas gas = gas_from_spec(&spec->gas, spec->volume_l, &world->planet);
        transfer_inject(world, thing_end(world, thing), &gas);
    }
    change_network_volume(world, thing, true);
    if (type->registers) dense_pool_add(&world->pool, pool_item(thing), &thing->pool_slot);
    return thing;
}

static void write_logic(World *world, Thing *thing, const ThingSpec *spec) {
    world->things.being_spawned = spec;
    // Mode goes first, because a change of it resets a vent's limits.
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < spec->logic_count; i++)
            if ((spec->logic[i].field == FIELD_Mode) == (pass == 0))
                thing_write(world, thing, spec->logic[i].field, spec->logic[i].value);
    world->things.being_spawned = NULL;
}

bool world_spawn(World *world, const ThingSpec *spec, ThingRef *spawned, Error *error) {
    const ThingType *type = thing_types[spec->kind];
    Thing draft = draft_of(spec);
    Partners partners = {0};
    if (!world->loading && !check_authority(world, error)) return false;
    if (!check_spec(world, spec, error) || !find_networks(world, spec, &draft, error) ||
        !check_mount(world, &draft, error))
        return false;
    if (!world->loading && !find_partners(world, spec, &partners, error)) return false;

    if (type->stands == STANDS_ON_FACE) draft.mount = mount_make_face(&world->grid, spec->at, spec->face);
    if (spec->kind == THING_FRAME) draft.mount = mount_id(grid_make(&world->grid, spec->at), MOUNT_CENTRE);
    Thing *thing = is_plain(spec) ? &draft : admit(world, &draft, spec);
    if (type->spawned) type->spawned(world, thing, spec);
    if (spec->kind == THING_CREW_MODULE) crew_module_mount(world, thing);
    join_partners(world, thing, &partners);
    write_logic(world, thing, spec);
    structure_refresh(world, thing);
    if (type->is_device) power_update(world, thing);
    if (type->update_draw && world->things.draws_are_current) type->update_draw(world, thing);
    if (type->is_device && !world->loading) power_update_draws(world);
    if (spawned) *spawned = thing->serial ? thing_ref(thing) : (ThingRef){0};
    return true;
}

// A piece of a network leaves its share of the contents, by volume, in its cell.
static void spill_piece(World *world, Thing *piece) {
    const End network = end_of_pipe(world, piece->pipes[PORT_OWN]);
    if (!piece_volume_l(piece) || network.atmosphere == NO_ID) return;
    const double share = piece_volume_l(piece) / world->atmospheres.volumes[network.atmosphere].total_l;
    const End cell = end_of_place(world, thing_place(world, piece));
    if (cell.atmosphere == NO_ID)
        transfer_outside(world, network, HOLDER_DISCARDED, MATTER_ALL, share, thing_via(piece));
    else
        transfer_fraction(world, network, cell, MATTER_ALL, share, thing_via(piece));
}

void thing_remove(World *world, Thing *thing) {
    thing->being_destroyed = true;
    spill_piece(world, thing);
    change_network_volume(world, thing, false);
    if (thing->atmosphere != NO_ID)
        transfer_outside(world, thing_end(world, thing), HOLDER_DISCARDED, MATTER_ALL, 1, thing_via(thing));
    if (thing->mount != NO_ID) structure_clear(world, thing->mount);
    power_disconnect(world, thing);
    const uint32_t slot = thing->pool_slot, moved = dense_pool_remove(&world->pool, &thing->pool_slot);
    wake_pool_slot(&world->things, world->pool.members.count); // for whatever takes the last slot next
    if (moved != NO_ID) {
        thing_at(&world->things, pool_item_index(moved))->pool_slot = slot;
        thing_changed(world, thing_at(&world->things, pool_item_index(moved)));
    }
    thing_delist(world, thing);
    if (thing->atmosphere != NO_ID) atmosphere_destroy(&world->atmospheres, thing->atmosphere);
    thing_free(&world->things, thing);
}
