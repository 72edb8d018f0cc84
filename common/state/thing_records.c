#include "common/state/thing_records.h"

#include "common/state/contents.h"
#include "common/state/holding_records.h"
#include "common/state/own_members.h"
#include "common/state/plain_members.h"
#include "common/things/enlist.h"

bool put_thing(RecordWriter *writer, uint32_t index) {
    const World *world = writer->world;
    const Thing *thing = thing_at(&world->things, index);
    Bytes *out = writer->out;
    if (!thing->serial) return false;
    put_text_member(out, TAG_TYPE, thing->type->name);
    put_plain_members(out, &thing_members, thing);
    if (thing->mount != NO_ID) value_end(out, member_begin(out, TAG_IS_MOUNTED, SHORT_VALUE));
    if (thing->atmosphere != NO_ID) {
        put_whole(out, TAG_VOLUME);
        put_compact_number(out, world->atmospheres.volumes[thing->atmosphere].total_l);
        put_contents_member(out, &world->atmospheres, thing->atmosphere);
    }
    put_holdings(out, thing);
    put_own_members(writer, thing);
    return true;
}

static bool is_among(uint32_t id, uint32_t count) { return id == NO_ID || id < count; }

static bool is_well_wired(const World *world, const Thing *thing) {
    const uint32_t count = type_is_device(thing->type) ? world->cables.count : 0;
    for (int port = 0; port < MAX_DATA_PORTS; port++) {
        const uint32_t cable = thing_data_cable(thing, port);
        if (!is_among(cable, count)) return false;
        for (int earlier = 0; cable != NO_ID && earlier < port; earlier++)
            if (thing_data_cable(thing, earlier) == cable || thing_data_cable(thing, earlier) == NO_ID) return false;
    }
    return is_among(thing->power_apart, count) && is_among(thing->power_output, thing->type->bridge ? count : 0);
}

static bool suits_its_type(const World *world, const Thing *thing) {
    const ThingType *type = thing->type;
    for (int port = 0; port < PIPE_PORT_COUNT; port++)
        if (!is_among(thing->pipes[port], world->pipes.count)) return false;
    return is_well_wired(world, thing) && is_among(thing->rocket, type_is_structure(type) ? 0 : world->rockets.count) &&
           thing->build_state <= type->finished_state && (thing->pool_slot != NO_ID) == type->registers &&
           (thing->reference_id || !type->registers) && (thing->prefab_info || !type->needs_prefab);
}

static bool is_new(const Restorer *restorer, const Thing *thing) {
    const Things *things = &restorer->world->things;
    return thing->serial <= things->last_serial && id_map_get(&restorer->by_serial, thing->serial) == NO_ID &&
           !thing_by_reference_id(things, thing->reference_id) && things->count <= 2 * MAX_THINGS;
}

// The geometry, which came first, must have it there.
static void take_mount(Restorer *restorer, Thing *thing) {
    World *world = restorer->world;
    ByteReader *in = &restorer->in;
    const ThingType *type = thing->type;
    if (!restorer_open(restorer, TAG_IS_MOUNTED)) {
        reader_require(in, !type_is_structure(type), "a structure has no mount");
        return;
    }
    const MountId mount = type->stands == STANDS_ON_FACE ? mount_make_face(&world->grid, thing->at, thing->face)
                                                         : mount_id(thing_place(world, thing), MOUNT_CENTRE);
    const Structure expected = structure_pack(world->types, thing->kind, thing->build_state, true);
    const bool is_there = structure_at(&world->grid, mount) == expected && !thing_in_mount(&world->things, mount);
    if (!reader_require(in, is_there, "a thing is not in its mount")) return;
    thing->mount = mount;
    restorer->mounted_things--;
}

// A thing that was stored before its type had a vessel gets an empty one.
static void take_vessel(Restorer *restorer, Thing *thing) {
    ByteReader *in = &restorer->in;
    const bool was_stored = restorer_open(restorer, TAG_VOLUME);
    const double volume_l = was_stored ? take_compact_number(in) : thing->type->ports[PORT_VESSEL].volume_l;
    if (!reader_require(in, volume_l > 0 && volume_l <= MAX_VOLUME_L, "a volume is out of range")) return;
    thing->atmosphere = world_create_atmosphere(restorer->world, volume_l, false);
    if (was_stored) take_contents_member(restorer, thing->atmosphere);
}

void take_thing(Restorer *restorer) {
    ByteReader *in = &restorer->in;
    World *world = restorer->world;
    restorer_open(restorer, TAG_TYPE);
    const ThingKind kind = restorer_find_type(restorer, *in);
    in->at = in->end;
    if (kind == THING_NONE) return;
    Thing *thing = thing_allocate(&world->things);
    thing_take_type(world, thing, kind);
    take_plain_members(restorer, &thing_members, thing);
    thing->prefab_info = type_prefab_info(thing->type, thing->prefab);
    if (in->problem || !reader_require(in, suits_its_type(world, thing), "a thing does not suit its type") ||
        !reader_require(in, is_new(restorer, thing), "a thing is repeated") ||
        (thing->name && !restorer_check_name(restorer, thing->name)))
        return;
    take_mount(restorer, thing);
    if (type_has_port(thing->type, PORT_VESSEL)) take_vessel(restorer, thing);
    take_holdings(restorer, thing);
    take_own_members(restorer, thing);
    if (in->problem) return;
    id_map_put(&restorer->by_serial, thing->serial, thing->index);
    thing_enlist(world, thing);
}

static void join_pool(Restorer *restorer, const Thing *thing) {
    IdList *members = &restorer->world->pool.members;
    if (reader_require(&restorer->in, thing->pool_slot < members->count && !members->items[thing->pool_slot],
                       "the pool is not dense"))
        members->items[thing->pool_slot] = pool_item(thing);
}

void link_things(Restorer *restorer) {
    Things *things = &restorer->world->things;
    for (uint32_t index = 1; index < things->slots; index++)
        if (thing_at(things, index)->type->registers) list_push(&restorer->world->pool.members, 0);
    for (uint32_t index = 1; index < things->slots; index++) {
        Thing *thing = thing_at(things, index);
        if (thing->type->registers) join_pool(restorer, thing);
        link_own_members(restorer, thing);
    }
    thing_free(things, thing_at(things, 0));
}
