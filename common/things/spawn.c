// A spawn first makes every check, and only then changes the world, so that a refusal leaves nothing behind.
#include "common/things/spawn.h"

#include "common/things/enlist.h"
#include "common/things/holding_keys.h"
#include "common/things/logic.h"
#include "common/things/own_keys.h"
#include "common/things/power.h"
#include "common/things/reference_ids.h"
#include "common/things/structure.h"
#include "common/things/wiring.h"
#include "common/world/empty_blocks.h"
#include "common/world/names.h"
#include "common/world/watchers.h"

#include <inttypes.h>

static bool find_optional(const World *world, NamedKind kind, const char *name, const char *key, uint32_t *index,
                          Error *error) {
    *index = name ? name_find(world, kind, name, key, error) : NO_ID;
    return !name || *index != NO_ID;
}

static bool find_networks(const World *world, const ThingSpec *spec, Thing *draft, Error *error) {
    const PortSpec *ports = spec->type->ports;
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (!find_optional(world, NAMED_PIPE, spec->pipes[port], ports[port].name, &draft->pipes[port], error))
            return false;
    return find_optional(world, NAMED_ROCKET, spec->rocket, "rocket", &draft->rocket, error) &&
           wiring_find(world, spec, draft, error);
}

static bool check_mount(const World *world, const ThingSpec *spec, const Thing *draft, Error *error) {
    if (spec->type->stands == STANDS_ANYWHERE || spec->replaces_wall) return true;
    const Coord at = thing_coord(world, draft);
    const Place place = grid_find(&world->grid, at);
    const MountId centre = place == NO_ID ? NO_ID : mount_id(place, MOUNT_CENTRE);
    const bool on_face = spec->type->stands == STANDS_ON_FACE;
    const Structure there = structure_at(&world->grid, on_face ? mount_of_face(&world->grid, at, spec->face) : centre);
    if (!there) return true;
    return failure_at_key(error, ERROR_BAD_REQUEST, "at", "the %s%s of [%d, %d, %d] already holds a %s",
                          on_face ? face_names[spec->face] : "centre", on_face ? " face" : "", at.x, at.y, at.z,
                          world->types.rows[structure_kind(there)]->name);
}

// Makes sure that a thing fits within the limits, whatever it displaces.
static bool check_limits(World *world, Error *error) {
    if (world->things.count >= MAX_THINGS)
        return failure(error, ERROR_LIMIT, "a world holds at most %d things", MAX_THINGS);
    return blocks_check_limit(world, 1, "at", error);
}

static bool check_identity(const World *world, const ThingSpec *spec, Error *error) {
    if (spec->name && !name_check_free(world, spec->name, error)) return false;
    if (!thing_by_reference_id(&world->things, spec->reference_id)) return true;
    return failure_at_key(error, ERROR_BAD_REQUEST, "id", "the id %" PRId64 " is already in use", spec->reference_id);
}

static bool check_network_volume(const World *world, const ThingSpec *spec, const Thing *draft, Error *error) {
    if (!type_is_piece(spec->type) || draft->pipes[PORT_OWN] == NO_ID) return true;
    if (world->pipes.items[draft->pipes[PORT_OWN]].piece_volume_l + spec->volume_l <= UINT32_MAX) return true;
    return failure_at_key(error, ERROR_LIMIT, "pipe", "the pieces of one network hold at most %u L", UINT32_MAX);
}

static bool is_liquid_piece(const ThingSpec *spec, const Thing *draft) {
    if (!type_is_piece(spec->type) || draft->pipes[PORT_OWN] == NO_ID) return false;
    const PrefabInfo *prefab = type_prefab_info(spec->type, spec->prefab);
    return prefab && prefab->flags & PREFAB_LIQUID;
}

// While loading, such a piece makes its network one for liquid. Later that would cut a full network's limit to a tenth.
static bool check_network_kind(const World *world, const ThingSpec *spec, const Thing *draft, Error *error) {
    if (world->loading || !is_liquid_piece(spec, draft) || world->pipes.items[draft->pipes[PORT_OWN]].is_for_liquid)
        return true;
    return failure_at_key(error, ERROR_BAD_REQUEST, "pipe", "a %s is for liquid, and \"%s\" is a network for gas",
                          spec->prefab ? spec->prefab : spec->type->name, spec->pipes[PORT_OWN]);
}

static KeySelection keys_due(const World *world) { return world->loading ? KEYS_WITH_VALUES : ALL_KEYS; }

// Also fills in the networks of `draft`.
static bool check_spawn(World *world, const ThingSpec *spec, Thing *draft, Error *error) {
    const KeyReading trial = {world, spec, NULL, error};
    return (world->loading || check_authority(world, error)) && check_limits(world, error) &&
           thing_spec_check(spec, error) && check_identity(world, spec, error) &&
           own_keys_read(&trial, keys_due(world)) && find_networks(world, spec, draft, error) &&
           check_network_volume(world, spec, draft, error) && check_network_kind(world, spec, draft, error) &&
           check_mount(world, spec, draft, error);
}

static void apply_keys(World *world, const ThingSpec *spec, Thing *thing, KeySelection selection) {
    const bool applied = own_keys_read(&(KeyReading){world, spec, thing, NULL}, selection);
    assert(applied); // each has passed its trial
}

bool world_connect(World *world, ThingRef thing, const ThingSpec *spec, Error *error) {
    assert(world->loading);
    if (!own_keys_read(&(KeyReading){world, spec, NULL, error}, KEYS_NAMING_THINGS)) return false;
    if (thing.serial) apply_keys(world, spec, thing_of(&world->things, thing), KEYS_NAMING_THINGS);
    return true;
}

// All of a thing that owns no memory and is in no index.
static Thing draft_of(const ThingSpec *spec) {
    const ThingType *type = spec->type;
    const double piece_l = type->ports[PORT_OWN].volume_l;
    Thing draft = thing_blank(NO_ID);
    draft.at = spec->at;
    draft.face = type->stands == STANDS_ON_FACE ? (uint8_t)spec->face : 0;
    draft.build_state = (int8_t)(spec->build_state < 0 ? LEAST_BUILD_STATE : spec->build_state);
    draft.reference_id = spec->reference_id;
    draft.draw_w = fmax(0, type->draw_w + spec->extra_draw_w);
    draft.health = spec->health > 0 ? spec->health : FULL_HEALTH;
    if (spec->is_burst) draft.health = 0;
    draft.fitting = spec->fitting;
    draft.on = type->starts_on;
    draft.power_is_stated = spec->states_power;
    draft.powered = spec->powered;
    // The volume of a piece that also has a vessel is that vessel's.
    const bool states_piece = piece_l > 0 && !type_has_port(type, PORT_VESSEL);
    if (states_piece && spec->volume_l != piece_l) draft.stated_volume_l = (uint32_t)spec->volume_l;
    return draft;
}

// Whether nothing would tell it from any other of its type and build state.
static bool is_plain(World *world, const ThingSpec *spec, const Thing *draft) {
    if (!type_can_be_plain(spec->type) || spec->name || spec->label || spec->prefab || spec->reference_id) return false;
    if (draft->health != FULL_HEALTH || !fitting_is_default(&draft->fitting)) return false;
    if (!spec->key_count) return true;
    Thing with_keys = *draft;
    apply_keys(world, spec, &with_keys, ALL_KEYS);
    return memcmp(with_keys.state.bytes, draft->state.bytes, sizeof draft->state.bytes) == 0;
}

static void change_network_volume(World *world, const Thing *piece, bool adding) {
    if (!piece_volume_l(piece) || piece->pipes[PORT_OWN] == NO_ID) return;
    PipeNetwork *network = &world->pipes.items[piece->pipes[PORT_OWN]];
    network->piece_volume_l += adding ? piece_volume_l(piece) : -piece_volume_l(piece);
    atmosphere_set_volume(&world->atmospheres, network->atmosphere,
                          network->declared_volume_l + network->piece_volume_l);
    end_changed(world, end_of_pipe(world, piece->pipes[PORT_OWN]));
}

static void give_identity(World *world, Thing *thing, const ThingSpec *spec) {
    const char *prefab = spec->prefab ? spec->prefab : spec->type->prefab;
    const char *label = spec->label ? spec->label : spec->name;
    world->things.last_serial++;
    thing->serial = world->things.last_serial;
    thing->name = copy_string(spec->name);
    thing->label = copy_string(spec->label);
    thing->prefab = copy_string(spec->prefab);
    thing->prefab_info = prefab_info_find(prefab);
    thing->prefab_hash = prefab ? game_hash(prefab) : 0;
    thing->name_hash = label ? game_hash(label) : 0;
    if (spec->type->registers && !thing->reference_id && !world->loading)
        thing->reference_id = reference_id_next(&world->things);
}

// Turns a draft into a thing of the world.
static Thing *admit(World *world, const Thing *draft, const ThingSpec *spec) {
    Thing *thing = thing_allocate(&world->things);
    const uint32_t index = thing->index;
    *thing = *draft;
    thing->index = index;
    give_identity(world, thing, spec);
    if (type_has_port(spec->type, PORT_VESSEL))
        thing->atmosphere = world_create_atmosphere(world, spec->volume_l, false);
    thing_enlist(world, thing);
    // Before its gas, as a canister in a slot may set the size of its vessel.
    const bool applied = holding_keys_read(&(KeyReading){world, spec, thing, NULL});
    assert(applied); // each has passed its trial
    if (thing->atmosphere != NO_ID) {
        const double volume_l = world->atmospheres.volumes[thing->atmosphere].total_l;
        const Gas gas = gas_from_spec(&spec->gas, volume_l, &world->planet);
        transfer_inject(world, thing_end(world, thing), &gas);
    }
    if (is_liquid_piece(spec, thing)) world->pipes.items[thing->pipes[PORT_OWN]].is_for_liquid = true;
    change_network_volume(world, thing, true);
    if (spec->type->registers) dense_pool_add(&world->pool, pool_item(thing), &thing->pool_slot);
    apply_keys(world, spec, thing, keys_due(world));
    return thing;
}

static void write_logic(World *world, Thing *thing, const ThingSpec *spec) {
    world->things.being_spawned = spec;
    // Mode goes first, because a change of it resets a vent's limits.
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < spec->logic_count; i++)
            if ((spec->logic[i].field == FIELD_Mode) == (pass == 0))
                thing_set(world, thing, spec->logic[i].field, spec->logic[i].value);
    world->things.being_spawned = NULL;
}

static void connect_power(World *world, Thing *device) {
    power_update(world, device);
    if (device->type->update_draw && world->things.draws_are_current) device->type->update_draw(world, device);
    if (world->loading) return;
    power_update_draws(world);
    power_release_stated(world, device);
}

bool world_spawn(World *world, const ThingSpec *spec, ThingRef *spawned, Error *error) {
    assert(!world->ticking);
    const ThingType *type = spec->type;
    Thing draft = draft_of(spec);
    if (!check_spawn(world, spec, &draft, error)) return false;

    thing_take_type(world, &draft, spec->kind);
    if (type->stands == STANDS_ON_FACE)
        draft.mount = mount_make_face(&world->grid, spec->at, spec->face);
    else if (type_is_structure(type))
        draft.mount = mount_id(grid_make(&world->grid, spec->at), MOUNT_CENTRE);
    Thing *thing = is_plain(world, spec, &draft) ? &draft : admit(world, &draft, spec);
    if (type->spawned) type->spawned(world, thing, spec);
    if (type->traits & TRAIT(CABIN)) cabin_mount(world, thing);
    write_logic(world, thing, spec);
    structure_refresh(world, thing);
    if (type_is_device(type)) connect_power(world, thing);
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
    const uint32_t slot = thing->pool_slot;
    const uint32_t moved = dense_pool_remove(&world->pool, &thing->pool_slot);
    wake_pool_slot(&world->things, world->pool.members.count); // for whatever takes the last slot next
    sleepers_wake_pool_slot(&world->sleepers, world->pool.members.count);
    if (moved != NO_ID) {
        thing_at(&world->things, pool_item_index(moved))->pool_slot = slot;
        thing_changed(world, thing_at(&world->things, pool_item_index(moved)));
    }
    thing_delist(world, thing);
    if (thing->atmosphere != NO_ID) atmosphere_destroy(&world->atmospheres, thing->atmosphere);
    thing_free(&world->things, thing);
}
